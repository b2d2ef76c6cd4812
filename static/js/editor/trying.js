// The "try it" box of a cue or a lesson, answered as one types.

import { element } from "./elements.js";
import { request } from "./server.js";

const PAUSE_MS = 350;

/** Call it before the form is read: what is tried is no part of the draft. */
export function takeTrialBox() {
  const box = document.querySelector("#try-it");
  const [sort, text, button] = box.querySelectorAll("select, textarea, button");
  const result = box.querySelector(".trial");
  for (const control of [sort, text, button]) control.removeAttribute("name");
  button.type = "button";
  let timer, latest;

  async function run(page) {
    if (!["cue", "lesson"].includes(page.kind)) return;
    const values = { ...page.values(), "try-sort": sort.value, "try-text": text.value };
    const asked = request(box.dataset.url, {
      body: new URLSearchParams(values),
      accept: "text/html",
    });
    latest = asked;
    try {
      const { html } = await asked;
      if (asked === latest) result.innerHTML = html;
    } catch (error) {
      if (asked === latest) result.replaceChildren(element("p", { className: "bad" }, error.message));
    }
  }

  return (page) => {
    button.addEventListener("click", () => run(page));
    page.onChange(() => {
      clearTimeout(timer);
      if (text.value || latest) timer = setTimeout(() => run(page), PAUSE_MS);
    });
  };
}
