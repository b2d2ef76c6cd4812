// The workshop's board and forms. All of them work without this, by loading the page again.

const UNREACHABLE = "The server did not answer, so nothing was saved. Try again in a moment.";
const SIGNED_OUT = "You are signed out, so nothing was saved. Sign in in another tab, then try again.";
const FOCUS_KEY = "workshop-focus";

const announcer = document.body.appendChild(document.createElement("p"));
announcer.className = "unseen";
announcer.setAttribute("aria-live", "polite");

/** The page that a request ends on. Throws a sentence to show where there is none. */
async function fetchPage(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.url.includes("/accounts/login")) throw new Error(SIGNED_OUT);
  if (response?.status === 403) throw new Error("That was refused. Load the page again to see why.");
  if (!response?.ok) throw new Error(UNREACHABLE);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function showProblem(before, error) {
  document.querySelector("[data-problem]")?.remove();
  const notice = document.createElement("p");
  notice.className = "notice bad";
  notice.dataset.problem = "";
  notice.setAttribute("role", "alert");
  notice.textContent = error.message;
  before.before(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// Moving cards

let isMoving = false;

async function move(card, state) {
  if (state === "closed") return location.assign(card.dataset.close);
  if (isMoving || state === card.closest(".lane").dataset.state) return;
  const form = card.querySelector("form.move");
  const body = new FormData(form);
  body.set("state", state);
  isMoving = true;
  try {
    const page = await fetchPage(form.action, { method: "POST", body });
    document.querySelector("main .column").replaceWith(page.querySelector("main .column"));
    const link = document.getElementById(card.id)?.querySelector("a");
    link?.focus();
    if (link) announcer.textContent = `${link.textContent} is ${link.closest(".lane").dataset.state}.`;
  } catch (error) {
    showProblem(document.querySelector(".board"), error);
  } finally {
    isMoving = false;
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".item-card form.move")) return;
  event.preventDefault();
  move(event.target.closest(".item-card"), event.submitter.value);
});

document.addEventListener("keydown", (event) => {
  const card = event.shiftKey && event.target.closest?.(".item-card");
  const button = card && [...card.querySelectorAll("[data-key]")].find((b) => b.dataset.key === event.key);
  if (!button) return;
  event.preventDefault();
  move(card, button.value);
});

let dragged = null;

function markTarget(target) {
  for (const place of document.querySelectorAll("[data-state]")) {
    place.classList.toggle("drop-target", place === target);
  }
}

function endDrag() {
  dragged?.classList.remove("dragged");
  dragged = null;
  markTarget(null);
}

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.(".item-card[draggable]") ?? null;
  if (!dragged) return;
  event.dataTransfer.effectAllowed = "move";
  event.dataTransfer.setData("text/plain", dragged.querySelector("a").href);
  // Chromium abandons a drag whose page changes during this event.
  setTimeout(() => dragged?.classList.add("dragged"));
});

document.addEventListener("dragover", (event) => {
  if (!dragged) return;
  const target = event.target.closest?.("[data-state]");
  markTarget(target);
  if (target) event.preventDefault();
});

document.addEventListener("drop", (event) => {
  const [card, target] = [dragged, event.target.closest?.("[data-state]")];
  if (!card || !target) return;
  event.preventDefault();
  endDrag();
  move(card, target.dataset.state);
});

document.addEventListener("dragend", endDrag);

// Keeping typed text: a form is sent only once the server is there and knows who is asking.

const checking = new WeakSet();
const checked = new WeakSet();

async function checkThenSend(event) {
  const form = event.target;
  if (!form.dataset.keepText || checked.delete(form)) return;
  event.preventDefault();
  event.stopPropagation();
  if (checking.has(form)) return;
  checking.add(form);
  try {
    const page = await fetchPage(form.dataset.keepText);
    // Signing in again replaces the token.
    form.elements.csrfmiddlewaretoken.value = page.querySelector("[name=csrfmiddlewaretoken]").value;
    checked.add(form);
    form.requestSubmit(event.submitter);
    checked.delete(form);
  } catch (error) {
    showProblem(form.querySelector(".actions") ?? form, error);
  } finally {
    checking.delete(form);
  }
}

document.addEventListener("submit", checkThenSend, { capture: true });

// Keeping one's place: the focus comes back to the part of the panel that was used.

document.addEventListener("submit", (event) => {
  if (event.target.closest(".item-panel section")) {
    sessionStorage.setItem(FOCUS_KEY, event.target.getAttribute("action"));
  }
});

const used = sessionStorage.getItem(FOCUS_KEY);
sessionStorage.removeItem(FOCUS_KEY);
if (used && !document.querySelector(".column > .notice")) {
  const form = [...document.querySelectorAll(".item-panel .adding")].find((f) => f.getAttribute("action") === used);
  form?.querySelector("select, input:not([type=hidden])").focus();
}

document.addEventListener(
  "toggle",
  (event) => event.target.matches(".alternatives [open]") && event.target.querySelector("[name=reason]").focus(),
  { capture: true },
);

const step = document.querySelector(".workshop-form [data-step]:not([hidden])");
(step?.querySelector("[aria-invalid]") ?? step?.querySelector("input, textarea"))?.focus();
// What the earlier steps hold is unsaved too, so leaving should ask first.
if (step?.closest("form").elements.drafted_kind.value) step.dispatchEvent(new Event("input", { bubbles: true }));
