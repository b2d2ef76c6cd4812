// Puts each diagram's picture in place of its code. An image can run no script and has no links.

import { element, loadStyles } from "../elements.js";
import { draw } from "./frame.js";

const MOST_REMEMBERED = 100;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
// The preview is replaced at each pause in typing, and its diagrams should not flicker.
const drawn = new Map();

await loadStyles();
darkScheme.addEventListener("change", () =>
  document.querySelectorAll("figure.diagram").forEach(fill),
);

export function drawAll() {
  for (const code of document.querySelectorAll("pre.mermaid-source")) {
    if (code.closest("figure.diagram")) continue;
    const figure = element("figure", { className: "diagram" });
    code.replaceWith(figure);
    figure.append(code);
    fill(figure);
  }
}

async function fill(figure) {
  const code = figure.querySelector("pre");
  const isDark = darkScheme.matches;
  const key = `${isDark} ${code.textContent}`;
  const { svg, title, error } =
    drawn.get(key) ?? remember(key, await draw(code.textContent, isDark, figure));
  if (isDark !== darkScheme.matches || !(svg || error)) return;
  code.tabIndex = 0;
  if (error) {
    const lead = element("b", {}, "This diagram could not be drawn.");
    figure.replaceChildren(
      code,
      element("figcaption", { className: "notice bad" }, lead, element("samp", {}, error)),
    );
    return;
  }
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const source = element("details", { className: "more" }, element("summary", {}, "Source"), code);
  figure.replaceChildren(
    element("img", { src, alt: title || "Diagram; its source follows" }),
    source,
  );
}

function remember(key, result) {
  if (drawn.size >= MOST_REMEMBERED) drawn.delete(drawn.keys().next().value);
  if (result.svg) drawn.set(key, result);
  return result;
}
