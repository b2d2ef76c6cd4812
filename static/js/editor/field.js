// The editor's text box alone, in a form that is sent as any other is.

import { keymap } from "../../vendor/codemirror/codemirror.js";
import { linkCompletion } from "./completion.js";
import { createTextEditor } from "./text-editor.js";
import { shortcuts, showToolbar } from "./toolbar.js";

const box = document.querySelector(".text-box");
const textarea = box.querySelector("textarea");
const { form } = textarea;

function send() {
  const button = form.querySelector('[aria-keyshortcuts="Control+Enter"]');
  button?.click();
  return Boolean(button);
}

function copyToForm() {
  textarea.value = view.state.doc.toString();
  textarea.dispatchEvent(new Event("input", { bubbles: true }));
}

const extensions = [
  linkCompletion(box.dataset.targetsUrl, () => box.dataset.page),
  shortcuts,
  keymap.of([{ key: "Mod-Enter", run: send }]),
];
const view = createTextEditor(textarea, extensions, copyToForm, "Type [[ to link to a page.");
textarea.hidden = true;
box.append(textarea);
showToolbar(view, {});

// On going back, a browser restores what was typed to the textarea only.
addEventListener("pageshow", () => {
  if (textarea.value === view.state.doc.toString()) return;
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: textarea.value } });
});
