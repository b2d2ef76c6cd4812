// Keeps the form in its draft slot, and brings it back.

import { DraftSlot, timeOf } from "./drafts.js";
import { button } from "./elements.js";
import { showNotice } from "./notices.js";

const PAUSE_MS = 250;
const OUTDATED = "The page has changed since; saving merges the two.";

export class Keeper {
  isKept = true;
  #timer;
  #isClosed = false;

  static async start(page) {
    const { slot, found } = await DraftSlot.open(page.form.dataset.shelf);
    const keeper = new Keeper(page, slot);
    if (found && !page.isUnsaved()) keeper.#restore(found);
    if (page.isUnsaved()) keeper.keep();
    return keeper;
  }

  constructor(page, slot) {
    this.page = page;
    this.slot = slot;
    this.status = document.querySelector("#draft-status");
    page.onChange(() => {
      this.#timer ??= setTimeout(() => this.keep(), PAUSE_MS);
    });
    document.addEventListener("visibilitychange", () => this.#timer && this.keep());
    addEventListener("beforeunload", (event) => {
      if (this.#timer) this.keep();
      if (!this.#isClosed && (!this.isKept || page.uploads > 0)) event.preventDefault();
    });
    document.querySelector("#cancel").addEventListener("click", (event) => {
      if (page.isUnsaved() && !confirm("Discard your unsaved changes?")) event.preventDefault();
      else this.close();
    });
  }

  keep() {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (this.#isClosed) return;
    const isUnsaved = this.page.isUnsaved();
    if (!isUnsaved) this.slot.clear();
    this.isKept = !isUnsaved || this.slot.keep(this.page.state());
    const words = this.isKept ? "Draft kept in this browser" : "This browser cannot keep the draft";
    this.status.textContent = isUnsaved ? words : "";
    this.status.className = this.isKept ? "" : "bad";
  }

  /** The draft has been saved or given up. */
  close() {
    this.#isClosed = true;
    this.slot.clear();
  }

  #restore(draft) {
    const isOutdated = draft.values.base_version !== this.page.values().base_version;
    this.page.setState(draft);
    if (!this.page.isUnsaved()) return this.slot.clear();
    const discard = () => {
      this.close();
      location.reload();
    };
    // A reload would otherwise return to where it was, with this notice out of sight.
    history.scrollRestoration = "manual";
    scrollTo(0, 0);
    showNotice("draft", {
      tone: "info",
      lead: "Your unsaved draft is back.",
      text: `It is from ${timeOf(draft)}. ${isOutdated ? OUTDATED : ""}`,
      action: button("Discard the draft", discard),
    });
  }
}
