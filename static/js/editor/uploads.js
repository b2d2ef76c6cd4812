// Pasted, dropped and picked files. A marker holds each one's place while typing goes on.

import * as cm from "../../vendor/codemirror/codemirror.js";
import { element } from "./elements.js";
import { clearNotice, showNotice } from "./notices.js";
import { request } from "./server.js";

const PATIENCE_MS = 600_000;
const FOOTNOTE = /^\[\^[^\]\s]+\]: /;

class Marker extends cm.WidgetType {
  constructor(name) {
    super();
    this.name = name;
  }

  toDOM() {
    return element("span", { className: "uploading" }, `Uploading ${this.name}…`);
  }
}

const started = cm.StateEffect.define();
const ended = cm.StateEffect.define();
const pending = cm.StateField.define({
  create: () => [],
  update(before, { changes, effects }) {
    let now = before.map(({ marker, at }) => ({ marker, at: changes.mapPos(at, -1) }));
    for (const effect of effects) {
      if (effect.is(started)) now = [...now, effect.value];
      if (effect.is(ended)) now = now.filter(({ marker }) => marker !== effect.value);
    }
    return now;
  },
  provide: (field) =>
    cm.EditorView.decorations.from(field, (uploads) => {
      const widgets = uploads.map(({ marker, at }) =>
        cm.Decoration.widget({ widget: marker }).range(at),
      );
      return cm.Decoration.set(widgets, true);
    }),
});

export function fileHandling(page) {
  const take = (files, at) => files.length > 0 && Boolean(uploadAll(page, [...files], at));
  const handlers = cm.EditorView.domEventHandlers({
    // Office programs put a picture of the copied text on the clipboard beside the text itself.
    paste: ({ clipboardData: data }) => !isRichText(data) && take(data.files),
    drop: (event, view) => take(event.dataTransfer.files, view.posAtCoords(event) ?? undefined),
  });
  return [pending, handlers];
}

/** Also takes files that are dropped beside the text, which the browser would open instead. */
export function filePicker(page) {
  const picker = document.querySelector("#file-picker");
  picker.onchange = () => {
    uploadAll(page, [...picker.files]);
    picker.value = "";
  };
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (event.defaultPrevented || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") uploadAll(page, [...event.dataTransfer.files]);
    });
  }
  return () => picker.click();
}

function isRichText(data) {
  return data.types.includes("text/html") && data.getData("text/plain").trim() !== "";
}

async function uploadAll(page, files, at = page.view.state.selection.main.to) {
  if (files.length === 0) return;
  const { view } = page;
  const marker = new Marker(files.length > 1 ? `${files.length} files` : files[0].name);
  const links = [];
  const problems = [];
  let secrets = 0;
  clearNotice("upload");
  view.dispatch({ effects: started.of({ marker, at }) });
  page.uploads += 1;
  for (const file of files) {
    try {
      const stored = await send(page.form, file);
      links.push(stored.markdown);
      secrets += stored.secrets;
    } catch (error) {
      problems.push(`${file.name}: ${error.message}`);
    }
  }
  page.uploads -= 1;
  const held = view.state.field(pending).find((upload) => upload.marker === marker).at;
  const changes = view.state.changes(
    links.length > 0 ? insertion(view.state.doc, held, links) : [],
  );
  view.dispatch({
    changes,
    selection: view.state.selection.map(changes, 1),
    effects: ended.of(marker),
  });
  report(problems, secrets);
}

/** Text on a footnote's line, or directly below it, would become part of that footnote. */
function insertion(doc, from, links) {
  const line = doc.lineAt(from);
  const above = line.number > 1 ? doc.line(line.number - 1).text : "";
  const insert = links.join("\n");
  if (FOOTNOTE.test(line.text)) return { from: line.to, insert: `\n\n${insert}` };
  return { from, insert: FOOTNOTE.test(above) ? `\n${insert}` : insert };
}

function send(form, file) {
  const largest = Number(form.dataset.largestUpload);
  if (file.size > largest)
    throw new Error(`The file is larger than ${largest / 2 ** 20} MB, the limit.`);
  const body = new FormData();
  body.append("file", file);
  return request(form.dataset.uploadUrl, { body, signal: AbortSignal.timeout(PATIENCE_MS) });
}

function report(problems, secrets) {
  if (problems.length > 0)
    showNotice("upload", { lead: "Not uploaded.", text: problems.join(" ") });
  if (secrets > 0) {
    const text = `${secrets === 1 ? "One secret was" : `${secrets} secrets were`} taken out of it.`;
    showNotice("secrets", { tone: "info", lead: "The upload was scrubbed.", text });
  }
}
