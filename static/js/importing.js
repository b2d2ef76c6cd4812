// A large upload takes minutes, in which the browser shows nothing and a second click starts again.

for (const form of document.querySelectorAll("[data-upload]")) {
  const status = form.querySelector("[role=status]");
  form.addEventListener("submit", (event) => {
    if (!status.hidden) event.preventDefault();
    status.hidden = false;
  });
  addEventListener("pageshow", () => (status.hidden = true));

  // The server can only refuse an upload once all of it has arrived.
  const chooser = form.querySelector("[type=file]");
  chooser.addEventListener("change", () => {
    const bytes = [...chooser.files].reduce((sum, file) => sum + file.size, 0);
    chooser.setCustomValidity(bytes > Number(form.dataset.mostBytes) ? form.dataset.tooLarge : "");
    chooser.reportValidity();
  });

  // It comes after the list of sources, which may be long.
  if ("refused" in form.dataset) form.scrollIntoView({ block: "center" });
}
