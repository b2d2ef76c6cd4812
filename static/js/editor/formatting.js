// Commands that write Markdown. Each takes the editor's view.

import { EditorSelection } from "../../vendor/codemirror/codemirror.js";

const LIST_MARKER = /^(?:[-*+] \[[ xX]\] |[-*+] |\d+[.)] )/;
const TABLE = "| Column | Column |\n|---|---|\n|  |  |";
const DIAGRAM = "```mermaid\nflowchart LR\n  Request --> Queue --> Worker\n```";

export const formatting = {
  bold: (view) => toggleAround(view, "**"),
  italic: (view) => toggleAround(view, "*"),
  code: (view) => {
    const text = selectedText(view);
    return text.includes("\n")
      ? insertBlock(view, `\`\`\`\n${text}\n\`\`\``)
      : toggleAround(view, "`");
  },
  heading: (view) => togglePrefix(view, /^## /, () => "## ", /^#{1,6} /),
  bullets: (view) => togglePrefix(view, /^[-*+] (?!\[[ xX]\] )/, () => "- ", LIST_MARKER),
  numbers: (view) => togglePrefix(view, /^\d+[.)] /, (index) => `${index + 1}. `, LIST_MARKER),
  tasks: (view) => togglePrefix(view, /^[-*+] \[[ xX]\] /, () => "- [ ] ", LIST_MARKER),
  quote: (view) => togglePrefix(view, /^> ?/, () => "> ", /^> ?/),
  table: (view) => insertBlock(view, TABLE, view.state.selection.main.to),
  diagram: (view) => insertBlock(view, DIAGRAM, view.state.selection.main.to),
  link: (view) => {
    const { from, to } = view.state.selection.main;
    const label = selectedText(view) || "text";
    const anchor = from + label.length + "[](".length;
    const selection = { anchor, head: anchor + "https://".length };
    return write(view, { changes: { from, to, insert: `[${label}](https://)` }, selection });
  },
  pageLink: (view) => {
    const { from, to } = view.state.selection.main;
    const insert = `[[${selectedText(view)}`;
    const selection = { anchor: from + insert.length };
    return write(view, { changes: { from, to, insert }, selection, userEvent: "input.type" });
  },
};

export function write(view, change) {
  view.dispatch({ scrollIntoView: true, userEvent: "input", ...change });
  view.focus();
  return true;
}

function selectedText({ state }) {
  return state.sliceDoc(state.selection.main.from, state.selection.main.to);
}

function toggleAround(view, mark) {
  const text = selectedText(view);
  // Markdown ignores a mark that has a space on its inner side.
  const to = view.state.selection.main.from + text.trimEnd().length;
  const from = to - text.trim().length;
  const size = mark.length;
  if (isMarked(view.state, from, to, mark)) {
    const changes = [
      { from: from - size, to: from },
      { from: to, to: to + size },
    ];
    return write(view, { changes, selection: EditorSelection.range(from - size, to - size) });
  }
  const changes = [
    { from, insert: mark },
    { from: to, insert: mark },
  ];
  return write(view, { changes, selection: EditorSelection.range(from + size, to + size) });
}

function isMarked(state, from, to, mark) {
  const runOf = (characters) => [...characters, ""].findIndex((each) => each !== mark[0]);
  const before = runOf([...state.sliceDoc(Math.max(0, from - 3), from)].reverse());
  const run = Math.min(before, runOf(state.sliceDoc(to, to + 3)));
  // Two asterisks are bold, and three are bold and italic.
  return mark === "*" ? run % 2 === 1 : run >= mark.length;
}

function togglePrefix(view, own, prefixFor, replaced) {
  const { doc, selection } = view.state;
  const { from, to } = selection.main;
  const first = doc.lineAt(from).number;
  const count = doc.lineAt(Math.max(from, to - 1)).number - first + 1;
  const lines = Array.from({ length: count }, (_, index) => doc.line(first + index))
    .filter((line) => count === 1 || line.text.trim())
    .map((line) => ({ from: line.to - line.text.trimStart().length, text: line.text.trimStart() }));
  const isOn = lines.every((line) => own.test(line.text));
  const changes = view.state.changes(
    lines.map((line, index) => ({
      from: line.from,
      to: line.from + (line.text.match(replaced)?.[0].length ?? 0),
      insert: isOn ? "" : prefixFor(index),
    })),
  );
  return write(view, { changes, selection: selection.map(changes, 1) });
}

/** With an empty line on each side, in place of the text from `from` to the selection's end. */
function insertBlock(view, block, from = view.state.selection.main.from) {
  const { to } = view.state.selection.main;
  const before = view.state.sliceDoc(Math.max(0, from - 2), from);
  const opening = from === 0 ? "" : "\n\n".slice(before.match(/\n*$/)[0].length);
  const closing = "\n\n".slice(view.state.sliceDoc(to, to + 2).match(/^\n*/)[0].length);
  const selection = { anchor: from + opening.length + block.length };
  return write(view, { changes: { from, to, insert: opening + block + closing }, selection });
}
