// The editor. Without it, the form still saves from a plain textarea.

import { citationPasting, citationPicker } from "./citing/inserting.js";
import { linkCompletion } from "./completion.js";
import { conflictChoices } from "./conflicts.js";
import { Keeper } from "./keeping.js";
import { PageForm } from "./page-form.js";
import { showPreview } from "./preview.js";
import { saveByFetch } from "./saving.js";
import { shortcuts, showToolbar } from "./toolbar.js";
import { takeTrialBox } from "./trying.js";
import { fileHandling, filePicker } from "./uploads.js";

const form = document.querySelector("#page-form");
const showTrials = takeTrialBox();
const page = new PageForm(form, (owner) => [
  linkCompletion(form.dataset.targetsUrl, () => form.elements.page.value),
  shortcuts,
  citationPasting,
  fileHandling(owner),
  conflictChoices,
]);
const keeper = await Keeper.start(page);
saveByFetch(page, keeper);
showToolbar(page.view, { upload: filePicker(page), cite: citationPicker(form.dataset.shelf) });
showPreview(page, keeper.slot);
showTrials(page);
if (!form.elements.title.value) form.elements.title.focus();
