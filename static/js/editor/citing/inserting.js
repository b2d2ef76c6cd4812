// A citation goes in as a marker at the cursor and a definition at the end.

import { EditorView } from "../../../vendor/codemirror/codemirror.js";
import { button, element } from "../elements.js";
import { write } from "../formatting.js";
import { recentCitations } from "./recent.js";

const COPIED = /^\s*\[\^(\w+)\]\s+\[\^\1\]: (\[\[[^[\]\n]+\]\] ".*")\s*$/;

export const citationPasting = EditorView.domEventHandlers({
  paste(event, view) {
    const copied = event.clipboardData.getData("text/plain").match(COPIED);
    return Boolean(copied) && insertCitation(view, copied[2]);
  },
});

export function citationPicker(shelf) {
  const dialog = document.querySelector("#citations");
  return (view) => {
    const choices = recentCitations(shelf).map(({ definition, title, quote }) => {
      const choice = button(element("b", {}, title), () => {
        dialog.close();
        insertCitation(view, definition);
      });
      choice.append(element("span", {}, `“${quote}”`));
      return choice;
    });
    dialog.querySelector(".citation-choices").replaceChildren(...choices);
    dialog.showModal();
  };
}

function insertCitation(view, definition) {
  const text = view.state.doc.toString();
  const { to: at } = view.state.selection.main;
  const existing = [...text.matchAll(/^\[\^([^\]\s]+)\]: (.*)$/gm)].find(
    (m) => m[2] === definition,
  );
  const marker = `[^${existing?.[1] ?? nextNumber(text)}]`;
  const changes = [{ from: at, insert: marker }];
  if (!existing) {
    const marked = text.slice(0, at) + marker + text.slice(at);
    changes.push({ from: text.length, insert: `${gapAfter(marked)}${marker}: ${definition}\n` });
  }
  return write(view, { changes, selection: { anchor: at + marker.length } });
}

function nextNumber(text) {
  const used = [...text.matchAll(/\[\^(\d{1,9})\]/g)].map((match) => Number(match[1]));
  return Math.max(0, ...used) + 1;
}

/** Definitions follow one another directly, and anything else after an empty line. */
function gapAfter(text) {
  const kept = text.trimEnd();
  const endsWithDefinition = /^\[\^[^\]\s]+\]: /.test(kept.slice(kept.lastIndexOf("\n") + 1));
  const present = text.slice(kept.length).split("\n").length - 1;
  return (endsWithDefinition ? "\n" : "\n\n").slice(present);
}
