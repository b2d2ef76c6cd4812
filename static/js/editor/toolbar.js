import { keymap } from "../../vendor/codemirror/codemirror.js";
import { formatting } from "./formatting.js";

export const shortcuts = keymap.of([
  { key: "Mod-b", run: formatting.bold },
  { key: "Mod-i", run: formatting.italic },
  { key: "Mod-e", run: formatting.code },
  { key: "Mod-Alt-h", run: formatting.heading },
  { key: "Mod-Shift-7", run: formatting.numbers },
  { key: "Mod-Shift-8", run: formatting.bullets },
  { key: "Mod-Shift-9", run: formatting.tasks },
  { key: "Mod-Shift-.", run: formatting.quote },
  // With nothing selected, the key opens the palette as it does everywhere else.
  { key: "Mod-k", run: (view) => !view.state.selection.main.empty && formatting.link(view) },
]);

/** One stop for the Tab key; the arrow keys move along it. */
export function showToolbar(view, otherCommands) {
  const toolbar = document.querySelector(".text-box .toolbar");
  const commands = { ...formatting, ...otherCommands };
  for (const each of toolbar.querySelectorAll("button")) if (!commands[each.dataset.command]) each.remove();
  const buttons = [...toolbar.querySelectorAll("button")];
  const makeStop = (stop) => buttons.forEach((each) => (each.tabIndex = each === stop ? 0 : -1));
  for (const each of buttons) each.onclick = () => commands[each.dataset.command](view);
  toolbar.addEventListener("keydown", (event) => {
    const at = buttons.indexOf(event.target);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const stop = buttons.at(next % buttons.length);
    makeStop(stop);
    stop.focus();
  });
  makeStop(buttons[0]);
  toolbar.hidden = false;
}
