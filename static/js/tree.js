// The sidebar's tree: showing the current page, and moving pages by dragging them.

const tree = document.querySelector(".tree");
let dragged = null;

function showCurrentPage() {
  const current = tree.querySelector("[aria-current]");
  if (!current) return;
  // Scrolled by hand, because scrollIntoView would move the page away from its anchor as well.
  const offset = current.getBoundingClientRect().top - tree.getBoundingClientRect().top;
  if (offset > tree.clientHeight - 40) tree.scrollTop = offset - tree.clientHeight / 2;
}

function dropPlace(event) {
  const row = event.target.closest?.("a");
  if (!dragged || !row || dragged.parentElement.contains(row)) return null;
  const box = row.getBoundingClientRect();
  const height = (event.clientY - box.top) / box.height;
  return { row, where: height < 0.28 ? "before" : height > 0.72 ? "after" : "inside" };
}

function mark(place) {
  for (const row of tree.querySelectorAll("[data-drop]")) delete row.dataset.drop;
  if (place) place.row.dataset.drop = place.where;
}

async function move(row, place) {
  const body = new URLSearchParams({
    csrfmiddlewaretoken: document.querySelector("[name=csrfmiddlewaretoken]").value,
    where: place.where,
    target: place.row.pathname.split("/").pop(),
  });
  const response = await fetch(`${row.pathname}/move`, { method: "POST", body }).catch(() => null);
  if (response?.ok && new URL(response.url).pathname === row.pathname) location.reload();
  else alert("The page was not moved. Reload, and try again.");
}

if (tree) showCurrentPage();

if (tree?.hasAttribute("data-movable")) {
  tree.addEventListener("dragstart", (event) => (dragged = event.target.closest("a")));
  tree.addEventListener("dragover", (event) => {
    const place = dropPlace(event);
    mark(place);
    if (place) event.preventDefault();
  });
  tree.addEventListener("drop", (event) => {
    const place = dropPlace(event);
    event.preventDefault();
    if (place) move(dragged, place);
  });
  tree.addEventListener("dragend", () => {
    dragged = null;
    mark(null);
  });
}
