// CodeMirror in place of the textarea. It lives in a shadow root, where it adopts its styles:
// in the document it would need a <style> element, which the Content-Security-Policy forbids.

import * as cm from "../../vendor/codemirror/codemirror.js";
import { element } from "./elements.js";
import { write } from "./formatting.js";
import { theme } from "./theme.js";

const HINT = "Write here. Type [[ to link to a page; paste or drop images and files.";

export function createTextEditor(textarea, extensions, onChange, hint = HINT) {
  const host = element("div", { className: "text-editor" });
  const root = host.attachShadow({ mode: "open" });
  const label = textarea.labels[0];
  const hadFocus = document.activeElement === textarea;
  textarea.replaceWith(host);
  const view = new cm.EditorView({
    root,
    parent: root,
    doc: textarea.value,
    extensions: [
      extensions,
      cm.history(),
      cm.markdownLanguage,
      cm.pasteURLAsLink,
      cm.keymap.of([...cm.markdownKeymap, ...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.placeholder(hint),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({
        "aria-label": label.textContent,
        spellcheck: "true",
        tabindex: "0",
      }),
      // The top bar and the toolbar stay in view, above the text.
      cm.EditorView.scrollMargins.of(() => ({ top: 110, bottom: 30 })),
      cm.EditorView.updateListener.of((update) => update.docChanged && onChange()),
      cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      theme,
    ],
  });
  label.removeAttribute("for");
  label.addEventListener("click", () => view.focus());
  // Outside the shadow root this does not look like a text field, so shortcuts would fire.
  host.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !(event.ctrlKey || event.metaKey)) event.stopPropagation();
  });
  if (hadFocus) view.focus();
  return view;
}

// Left to itself, a browser keeps the look of text that it replaces or splits in a style attribute.
function typeOverSelection(event, view) {
  if (event.inputType.startsWith("format")) return true;
  if (event.inputType !== "insertText" || !event.data) return false;
  const { from, to } = replacedBy(event, view);
  if (from === to && !event.data.includes("\n")) return false;
  const insert = view.state.toText(event.data);
  const selection = { anchor: from + insert.length };
  return write(view, { changes: { from, to, insert }, selection, userEvent: "input.type" });
}

// The editor learns of a new selection a moment after the browser does.
function replacedBy(event, view) {
  const { main } = view.state.selection;
  const [range] = event.getTargetRanges();
  if (!main.empty || !range || range.collapsed) return main;
  return {
    from: view.posAtDOM(range.startContainer, range.startOffset),
    to: view.posAtDOM(range.endContainer, range.endOffset),
  };
}
