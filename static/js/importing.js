// A large upload takes minutes, in which the browser shows nothing and a second click starts again.

for (const form of document.querySelectorAll("[data-upload]")) {
  const status = form.querySelector("[role=status]");
  form.addEventListener("submit", (event) => {
    if (!status.hidden) event.preventDefault();
    status.hidden = false;
  });
  addEventListener("pageshow", () => (status.hidden = true));
}
