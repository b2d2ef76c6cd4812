// Colours each conflict in the text, and puts its choices above it.

import * as cm from "../../vendor/codemirror/codemirror.js";
import { button, element } from "./elements.js";
import { write } from "./formatting.js";

// kb/views/editing/conflicts.py writes these three lines.
const MARKERS = ["<<<<<<< Yours", "======= Theirs", "======= End of conflict"];
const CHOICES = {
  "Keep yours": (ours) => ours,
  "Keep theirs": (_, theirs) => theirs,
  "Keep both": (ours, theirs) => theirs + ours,
};

class Choices extends cm.WidgetType {
  eq() {
    return true;
  }

  toDOM(view) {
    const row = element("div", { className: "choices" });
    for (const [label, choose] of Object.entries(CHOICES)) {
      row.append(button(label, () => settle(view, view.posAtDOM(row), choose)));
    }
    return row;
  }
}

export const conflictChoices = cm.EditorView.decorations.compute(["doc"], ({ doc }) => {
  const decorations = [];
  for (const [opening, middle, closing] of conflictsIn(doc)) {
    const choices = cm.Decoration.widget({ widget: new Choices(), block: true, side: -1 });
    decorations.push(choices.range(opening.from));
    for (let number = opening.number; number <= closing.number; number++) {
      const side = cm.Decoration.line({ class: number < middle.number ? "ours" : "theirs" });
      decorations.push(side.range(doc.line(number).from));
    }
  }
  return cm.Decoration.set(decorations, true);
});

export function showNextConflict(view) {
  const [first] = conflictsIn(view.state.doc);
  if (first) write(view, { selection: { anchor: first[0].from } });
}

/** The three marker lines of each. */
function conflictsIn(doc) {
  const conflicts = [];
  let lines = [];
  let number = 0;
  for (const text of doc.iterLines()) {
    number += 1;
    if (text === MARKERS[0]) lines = [];
    if (text === MARKERS[lines.length]) lines.push(doc.line(number));
    if (lines.length === MARKERS.length) conflicts.push(lines.splice(0));
  }
  return conflicts;
}

function settle(view, position, choose) {
  const { doc } = view.state;
  const [opening, middle, closing] = conflictsIn(doc).find((lines) => lines[2].to >= position);
  const ours = doc.sliceString(opening.to + 1, middle.from);
  const theirs = doc.sliceString(middle.to + 1, closing.from);
  const to = Math.min(closing.to + 1, doc.length);
  const changes = { from: opening.from, to, insert: choose(ours, theirs) };
  write(view, { changes, selection: { anchor: opening.from } });
  showNextConflict(view);
}
