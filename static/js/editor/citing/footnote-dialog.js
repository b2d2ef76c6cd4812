import { button, element } from "../elements.js";
import { request } from "../server.js";
import { rememberCitation } from "./recent.js";

export async function showFootnote(target, text) {
  const dialog = element("dialog", { className: "cite-dialog", ariaLabel: "Cite this" });
  const close = button("Close", () => dialog.close());
  dialog.append(element("h2", {}, "Cite this"));
  dialog.onclose = () => dialog.remove();
  try {
    const citation = await request("/cite", { body: new URLSearchParams({ target, text }) });
    rememberCitation(citation);
    dialog.append(...footnoteToCopy(citation, close));
  } catch (error) {
    dialog.append(element("p", { className: "notice bad" }, error.message), close);
  }
  document.body.append(dialog);
  dialog.showModal();
}

function footnoteToCopy({ definition }, close) {
  const value = `[^1]\n\n[^1]: ${definition}`;
  const footnote = element("textarea", { value, readOnly: true, rows: 6, ariaLabel: "Footnote" });
  const status = element("small", { role: "status" });
  const copy = button(
    "Copy",
    () => {
      // The Clipboard API is missing on a site that is served over plain HTTP.
      footnote.select();
      status.textContent = document.execCommand("copy") ? "Copied." : "Press Ctrl-C to copy it.";
    },
    "primary",
  );
  copy.autofocus = true;
  const advice =
    "The quotation is in the source. Paste this after your claim in the editor, " +
    "or choose Cite in its toolbar: either gives it the next free number.";
  return [
    element("p", { className: "soft" }, advice),
    footnote,
    element("div", { className: "actions" }, copy, close, status),
  ];
}
