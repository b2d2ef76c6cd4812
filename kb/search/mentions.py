"""Which pages use a name, and so how rare it is."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kb.search.index import Index, Standing
from kb.search.segments import Numbers
from kb.search.terms import smallest_terms, term_number

# So that a name on two pages of a new space's three still counts as somewhat rare.
_IMAGINED_PAGES = 10


class Mentions(NamedTuple):
    pages: Numbers
    # From 0 for a name that every page has, to nearly 1 for one that a single page has.
    rarity: float


NO_MENTIONS = Mentions(np.empty(0, np.int64), 0)


@lru_cache(maxsize=1000)
def terms_of_name(name: str, language: str) -> frozenset[str]:
    return frozenset(smallest_terms(name, language))


class MentionFinder:
    def __init__(self, index: Index, language: str) -> None:
        self._index, self._language = index, language
        # An entity page repeats its sources, so it would make each name look more common.
        self._is_source = index.pages.is_live & ~index.having(Standing.ENTITY)
        self._sources = int(np.count_nonzero(self._is_source))
        self._known: dict[frozenset[str], Mentions] = {}

    def of(self, name: str) -> Mentions:
        """Pages with a passage that has all the name's words."""
        terms = terms_of_name(name, self._language)
        if terms not in self._known:
            passages = self._index.passages.postings.shared_by(map(term_number, terms))
            self._known[terms] = self._counted(self._index.owners[passages])
        return self._known[terms]

    def of_entity(self, page: int) -> Mentions:
        """Under any of the names that dreaming found to be one thing."""
        names = self._index.names.of_page[page]
        return self._counted(np.concatenate([self.of(name).pages for name in names]))

    def _counted(self, pages: Numbers) -> Mentions:
        is_mentioning = np.zeros(len(self._index), np.bool_)
        is_mentioning[pages] = True
        pages = np.flatnonzero(is_mentioning & self._is_source)
        if not len(pages):
            return NO_MENTIONS
        most = self._sources + _IMAGINED_PAGES
        return Mentions(pages, math.log(most / (len(pages) + 0.5)) / math.log(most))
