// Offers pages after `[[`.

import * as cm from "../../vendor/codemirror/codemirror.js";
import { write } from "./formatting.js";
import { request } from "./server.js";

export function linkCompletion(targetsUrl, pageId) {
  async function pagesFor(context) {
    const typed = context.matchBefore(/\[\[[^[\]|\n]{0,200}$/);
    if (!typed) return null;
    const query = new URLSearchParams({ q: typed.text.slice(2), page: pageId() });
    const answer = await request(`${targetsUrl}?${query}`).catch(() => null);
    const options = (answer?.pages ?? []).map(({ name, detail, link }) => ({
      label: name,
      detail,
      apply: (view, _, from, to) => insertLink(view, link, from, to),
    }));
    return { from: typed.from, options, filter: false };
  }
  return [
    cm.autocompletion({ override: [pagesFor], icons: false }),
    cm.keymap.of([{ key: "Tab", run: cm.acceptCompletion }]),
  ];
}

/** Inside a link that is already closed, it replaces the rest of that link too. */
function insertLink(view, link, from, to) {
  const line = view.state.doc.lineAt(to);
  const rest = view.state.sliceDoc(to, line.to).match(/^[^[\]]*\]\]/)?.[0] ?? "";
  const insert = line.text.startsWith("|") ? link.replaceAll("|", "\\|") : link;
  const selection = { anchor: from + insert.length };
  write(view, { changes: { from, to: to + rest.length, insert }, selection });
}
