// A model can take a minute. Say so, and keep an impatient click from asking twice.

const form = document.querySelector("#question");

function showWaiting(isWaiting) {
  form.querySelector("button").disabled = isWaiting;
  document.querySelector("#waiting").textContent = isWaiting ? "The model is reading…" : "";
}

form.addEventListener("submit", () => showWaiting(form.method === "post"));
addEventListener("pageshow", () => showWaiting(false));
