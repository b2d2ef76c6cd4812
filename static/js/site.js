// What every screen has. Each of these only improves something that works without it.

document.addEventListener("keydown", (event) => {
  const search = document.querySelector(".topbar [type=search]");
  if (search && event.key === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    search.select();
  }
  if (event.key === "Escape") closeMenus();
});

document.addEventListener("click", (event) => closeMenus(event.target));

function closeMenus(clicked) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(clicked ?? null)) menu.open = false;
  }
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const form of document.querySelectorAll("[data-guard-unsaved]")) {
  const warn = (event) => event.preventDefault();
  form.addEventListener("input", () => addEventListener("beforeunload", warn));
  form.addEventListener("submit", () => removeEventListener("beforeunload", warn));
}

// Scrolled by hand, because scrollIntoView would move the page away from its anchor as well.
const tree = document.querySelector(".tree");
const current = tree?.querySelector("[aria-current]");
if (current) {
  const offset = current.getBoundingClientRect().top - tree.getBoundingClientRect().top;
  if (offset > tree.clientHeight - 40) tree.scrollTop = offset - tree.clientHeight / 2;
}
