// Keys and ticking for the review screens. Every key presses a control that names it.

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]";

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.isComposing || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") press("Control+Enter", event);
  } else if (/^[a-z]$/i.test(event.key) && !event.target.closest?.(TYPING)) {
    press(event.key.toUpperCase(), event);
  }
});

function press(keys, event) {
  const control = document.querySelector(`main [aria-keyshortcuts="${keys}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
}

for (const reject of document.querySelectorAll("details.reject")) {
  const summary = reject.querySelector("summary");
  const reason = reject.querySelector("input");
  // Focus moves at once, and not on the later toggle event, so no typed letter is taken for a key.
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    reject.open = !reject.open;
    (reject.open ? reason : summary).focus();
  });
  reason.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    reject.querySelector("button").click();
  });
  reject.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && reject.open) summary.click();
  });
}

for (const tickAll of document.querySelectorAll(".tick-all")) {
  const all = tickAll.querySelector("input");
  const boxes = [...all.form.querySelectorAll("[type=checkbox][name=item]:enabled")];
  const count = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked === boxes.length;
    all.indeterminate = ticked > 0 && !all.checked;
    tickAll.querySelector("small").textContent = `${ticked} of ${boxes.length}`;
  };
  all.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
  all.form.addEventListener("change", count);
  tickAll.hidden = false;
  count();
}

// A key pressed twice before the next item arrives must not send the decision twice.
let isSent = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.defaultPrevented) return;
  if (isSent) event.preventDefault();
  isSent = true;
  setTimeout(() => (isSent = false), 3000);
});
addEventListener("pageshow", () => (isSent = false));

document.querySelector(".wording #id_body")?.focus({ preventScroll: true });
