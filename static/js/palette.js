// Ctrl-K: jump to a page or a screen, or search.

const dialog = document.querySelector("dialog.palette");
const input = dialog?.querySelector("input");
const list = dialog?.querySelector("[role=listbox]");
let loading = Promise.resolve();
let controller;

function open() {
  if (dialog.open) return;
  dialog.showModal();
  input.select();
  refresh();
}

function refresh() {
  controller?.abort();
  controller = new AbortController();
  loading = load(input.value, controller.signal);
}

async function load(query, signal) {
  try {
    const url = `${dialog.dataset.url}?${new URLSearchParams({ q: query })}`;
    const response = await fetch(url, { signal, redirect: "error" });
    list.innerHTML = response.ok ? await response.text() : "";
  } catch {
    if (signal.aborted) return;
    // With no options, Enter submits an ordinary search, which explains what is wrong.
    list.replaceChildren();
  }
  choose(0);
}

function options() {
  return [...list.querySelectorAll("[role=option]")];
}

function chosen() {
  return list.querySelector("[aria-selected=true]");
}

function choose(index) {
  const all = options();
  const wanted = all.at(index % all.length);
  all.forEach((option, number) => {
    option.id = `palette-option-${number}`;
    option.setAttribute("aria-selected", option === wanted);
  });
  input.setAttribute("aria-activedescendant", wanted?.id ?? "");
  wanted?.scrollIntoView({ block: "nearest" });
}

if (dialog) {
  document.addEventListener("keydown", (event) => {
    // The editor has its own use for the key.
    if (event.key === "k" && (event.ctrlKey || event.metaKey) && !event.defaultPrevented) {
      event.preventDefault();
      open();
    }
  });
  document.querySelector(".topbar .search input").addEventListener("click", (event) => {
    input.value = event.target.value;
    open();
  });
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  input.addEventListener("input", refresh);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(options().indexOf(chosen()) + step);
  });
  input.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // Enter may come before the answer to the last letter.
    await loading;
    if (chosen()) chosen().click();
    else input.form.submit();
  });
}
