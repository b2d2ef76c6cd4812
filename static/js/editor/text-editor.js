// CodeMirror in place of the textarea. It lives in a shadow root, where it adopts its styles:
// in the document it would need a <style> element, which the Content-Security-Policy forbids.

import * as cm from "../../vendor/codemirror/codemirror.js";
import { element } from "./elements.js";
import { theme } from "./theme.js";

export function createTextEditor(textarea, extensions, onChange) {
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
      cm.placeholder("Write here. Type [[ to link to a page; paste or drop images and files."),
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

// Left to itself, a browser keeps the replaced text's look in a style attribute.
function typeOverSelection({ inputType, data }, view) {
  if (inputType.startsWith("format")) return true;
  if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}
