// Unsaved work, kept in this browser. A shelf is one person's in one space.

import * as storage from "./storage.js";

export function draftsOn(shelf) {
  return storage.readAll(`draft:${shelf}:`).sort((a, b) => b.time - a.time);
}

export function timeOf(draft) {
  return new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** One tab's draft. Each tab has its own, so that two never overwrite each other. */
export class DraftSlot {
  constructor(shelf, id = newId()) {
    this.shelf = shelf;
    this.id = id;
    history.replaceState({ draft: id }, "");
    // Held until the tab closes.
    navigator.locks?.request(`draft:${id}`, () => new Promise(() => {})).catch(() => {});
  }

  /** This tab's before a reload; else the latest for this screen that no open tab holds. */
  static async open(shelf) {
    const locks = await navigator.locks?.query().catch(() => null);
    const held = new Set(locks?.held.map((lock) => lock.name));
    const drafts = draftsOn(shelf).filter((draft) => draft.url === editorAddress());
    const named = history.state?.draft ?? location.hash.slice(1);
    const found =
      drafts.find((draft) => draft.id === named) ??
      drafts.find((draft) => !held.has(`draft:${draft.id}`));
    return { slot: new DraftSlot(shelf, found?.id), found };
  }

  /** Says whether it worked. */
  keep(state) {
    const draft = { ...state, id: this.id, url: editorAddress(), time: Date.now() };
    return storage.write(this.key, draft);
  }

  clear() {
    storage.remove(this.key);
  }

  get key() {
    return `draft:${this.shelf}:${this.id}`;
  }
}

function editorAddress() {
  const query = new URLSearchParams(location.search);
  query.sort();
  return location.pathname + (query.size ? `?${query}` : "");
}

function newId() {
  return crypto.getRandomValues(new BigUint64Array(2)).join("-");
}
