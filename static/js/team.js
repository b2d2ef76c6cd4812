// Accounts and the settings of a space. Every form here also works without this.

// A secret arrives as the answer to a form, and a reload would otherwise issue another.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);

for (const button of document.querySelectorAll("[data-copies]")) {
  const input = document.getElementById(button.dataset.copies);
  input.select();
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(input)) ? "Copied" : "Press Ctrl-C";
  });
}

async function copy(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    // A site on plain HTTP has no clipboard API.
    return document.execCommand("copy");
  }
}

const addRow = document.getElementById("add-field-row");
if (addRow) {
  const rows = document.getElementById("field-rows");
  const total = document.getElementById("id_field-TOTAL_FORMS");
  const blank = document.getElementById("new-field-row").innerHTML;
  addRow.hidden = false;
  addRow.addEventListener("click", () => {
    rows.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", rows.children.length));
    total.value = rows.children.length;
    rows.lastElementChild.querySelector("[type=text]").focus();
  });
}
