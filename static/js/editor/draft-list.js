// The "New" screen lists drafts, so that one from a closed tab can be found again.

import { draftsOn, timeOf } from "./drafts.js";
import { element } from "./elements.js";

const section = document.querySelector("#drafts");
for (const draft of draftsOn(section.dataset.shelf)) {
  const link = element("a", { href: `${draft.url}#${draft.id}` }, draft.values.title || "Untitled");
  const what = element("small", {}, draft.values.page ? "an edit" : `a new ${draft.values.kind}`);
  const row = element(
    "li",
    {},
    element("div", {}, link, what),
    element("small", {}, timeOf(draft)),
  );
  section.querySelector("ul").append(row);
  section.hidden = false;
}
