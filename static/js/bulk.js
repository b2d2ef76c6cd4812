// The list of pages: ticking all, and showing only what the chosen action needs.

const form = document.querySelector("form.bulk");
const ticks = [...document.querySelectorAll("[name=pages]")];
const all = document.querySelector("#tick-all");

function update() {
  const count = ticks.filter((tick) => tick.checked).length;
  all.checked = count === ticks.length;
  all.indeterminate = count > 0 && !all.checked;
  form.querySelector("output").value = count ? `${count} ticked` : "Tick pages to change several at once";
  form.querySelector(".bulk-controls").hidden = count === 0;
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = count === 0 || !part.dataset.for.split(" ").includes(form.elements.action.value);
  }
}

if (form) {
  all.addEventListener("input", () => ticks.forEach((tick) => (tick.checked = all.checked)));
  document.addEventListener("change", update);
  update();
}
