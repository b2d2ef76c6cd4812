// A page's discussion. Its forms also work without this, as plain forms.

import { enhanceForm } from "./discussion/form.js";
import { Drafts } from "./discussion/drafts.js";

const section = document.querySelector("#discussion");
const drafts = new Drafts(section.dataset.drafts);
const forms = new Map([...section.querySelectorAll("[data-draft]")].map((form) => [form.dataset.draft, form]));

if (forms.has("new")) drafts.adoptOrphans([...forms.keys()], "new");
for (const form of forms.values()) enhanceForm(form, drafts, section.dataset);

// On the window, so that it runs after the question of whether to delete.
addEventListener("submit", (event) => {
  const { forgets } = event.target.dataset;
  if (forgets && !event.defaultPrevented) drafts.remove(forgets);
});

function revealLinkedComment() {
  const comment = location.hash.startsWith("#comment-") && document.getElementById(location.hash.slice(1));
  if (!comment) return;
  comment.closest("details.thread")?.setAttribute("open", "");
  comment.scrollIntoView({ block: "nearest" });
  comment.focus({ preventScroll: true });
}
addEventListener("hashchange", revealLinkedComment);
revealLinkedComment();

function reportSeen() {
  const form = document.querySelector("#seen");
  if (!form || document.hidden) return;
  navigator.sendBeacon(form.action, new FormData(form));
  form.remove();
}
document.addEventListener("visibilitychange", reportSeen);
reportSeen();
