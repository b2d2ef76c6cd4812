// The latest citations that someone made in a space, for the editor to offer.

import * as storage from "../storage.js";

const MOST_KEPT = 8;

export function recentCitations(shelf) {
  return storage.read(`citations:${shelf}`) ?? [];
}

export function rememberCitation({ shelf, definition, title, quote }) {
  const others = recentCitations(shelf).filter((each) => each.definition !== definition);
  storage.write(
    `citations:${shelf}`,
    [{ definition, title, quote }, ...others].slice(0, MOST_KEPT),
  );
}
