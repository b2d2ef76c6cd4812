// Mermaid is loaded only where a page has a diagram.

async function drawDiagrams() {
  if (!document.querySelector("pre.mermaid-source")) return;
  (await import("./editor/diagrams/figures.js")).drawAll();
}

drawDiagrams();
document.addEventListener("htmx:afterSettle", drawDiagrams);
document.addEventListener("preview-shown", drawDiagrams);
