// "Cite this". The rest is loaded once something citable has been selected.

document.addEventListener("selectionchange", function wake() {
  if (getSelection().isCollapsed || !document.querySelector("[data-citable]")) return;
  document.removeEventListener("selectionchange", wake);
  import("./editor/citing/offer.js");
});
