"""The hop through entities: from a question to the pages it names, and from the best pages to
those that they name or share a rare name with.

The second half of "where did the author of X study?" stands on a page that has none of the
question's rare words. The page about X says who that is.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from kb.search.bm25 import TermScores, add_up
from kb.search.index import Index, Mask, Scores, Standing
from kb.search.mentions import NO_MENTIONS, MentionFinder, Mentions, terms_of_name
from kb.search.names import is_particular, proper_names
from kb.search.ordering import among
from kb.search.segments import Numbers
from kb.search.terms import title_key

SEEDS = 3
PASSAGES_PER_SEED = 2
MOST_NAMES = 30

# Each is multiplied by the name's rarity, which runs from 0 to 1.
NAMED_BY_QUESTION = 0.5
NAMED_BY_SEED = 1.0
SHARED_WITH_SEED = 0.35
# For pages that call an entity something other than the question does.
OTHER_NAME = 0.4
# "limits" in lower case is more often a word than the page "Limits".
LOWER_CASE = 0.25
# A page gets this much of its lift for the link alone, and the rest for having the question's
# words that the seed lacks.
FOR_THE_LINK = 0.7
FOR_THE_REST = 1.0
# What is left of a lift whose seed has no rare name from the question, and may be a guess.
UNANCHORED = 0.3


class Lift(NamedTuple):
    seed: int
    # Empty where the seed names the page itself.
    name: str


class Hop:
    def __init__(
        self, index: Index, allowed: Mask, language: str, terms: Mapping[str, TermScores]
    ) -> None:
        self._index, self._allowed, self._language, self._terms = index, allowed, language, terms
        self._is_entity = index.having(Standing.ENTITY)
        self._mentions = MentionFinder(index, language)
        self._anchors: list[Mentions] = []
        self._links: list[tuple[Lift, Numbers, Scores]] = []

    def named_by(self, question: str) -> tuple[Scores, Scores]:
        """What pages gain for being named, and for using another name of an entity that is."""
        named, renamed = np.zeros((2, len(self._index)), np.float32)
        self._anchors = [self._mentions.of(name) for name in proper_names(question)]
        for name, is_proper in list(self._index.names.used_in(question))[:MOST_NAMES]:
            pages, mentions = self._called(name), self._mentions.of(name)
            weight = NAMED_BY_QUESTION * mentions.rarity * (1 if is_proper else LOWER_CASE)
            named[pages] = np.maximum(named[pages], weight)
            if is_proper or " " in name:
                self._anchors.append(mentions)
            for entity in pages[self._is_entity[pages]]:
                everywhere = self._mentions.of_entity(entity)
                others = np.setdiff1d(everywhere.pages, mentions.pages, assume_unique=True)
                renamed[others] = np.maximum(renamed[others], OTHER_NAME * everywhere.rarity)
        return named, renamed * self._allowed

    def lifts(self, scores: Scores, seeds: Mapping[int, str]) -> Scores:
        """`seeds` has the text that matched in each of the best pages."""
        lifts = np.zeros(len(self._index), np.float32)
        kept = np.zeros(len(self._index), np.float32)
        best = max((scores[seed] for seed in seeds), default=1)
        for seed, text in seeds.items():
            anchors = (anchor for anchor in self._anchors if seed in anchor.pages)
            anchor = max(anchors, key=lambda one: one.rarity, default=NO_MENTIONS)
            strength = (scores[seed] / best) ** 2 * (UNANCHORED + (1 - UNANCHORED) * anchor.rarity)
            fit = strength * self._fit(seed)
            # A page that has the question's own name needs no other to be found by.
            fit_if_shared = fit.copy()
            fit_if_shared[anchor.pages] = 0
            for name, pages, weight in self._links_from(seed, text):
                amounts = weight * (fit_if_shared if name else fit)[pages]
                lifts[pages] = np.maximum(lifts[pages], amounts)
                kept[seed] = amounts.max(initial=kept[seed])
                self._links.append((Lift(seed, name), pages, amounts))
        # A seed is the first half of the answer, so it rises with what it leads to.
        return lifts + kept

    def reasons_for(self, pages: Numbers, least: float) -> dict[int, Lift]:
        """The strongest link to each of these pages, if it came to `least`."""
        is_asked = np.zeros(len(self._index), np.bool_)
        is_asked[pages] = True
        found = [
            (float(amounts[at]), int(reached[at]), lift)
            for lift, reached, amounts in self._links
            for at in np.flatnonzero(is_asked[reached] & (amounts >= least))
        ]
        return {page: lift for _, page, lift in sorted(found)}

    def _fit(self, seed: int) -> Scores:
        """How well each page would complete what the seed says."""
        lacking = {term: one for term, one in self._terms.items() if seed not in one.slots}
        is_wanted = self._allowed & ~self._is_entity
        is_wanted[seed] = False
        rest = add_up(self._index.pages, lacking) * is_wanted
        rest *= FOR_THE_REST / max(rest.max(), 1e-9)
        return (rest + FOR_THE_LINK) * is_wanted

    def _links_from(self, seed: int, text: str) -> Iterator[tuple[str, Numbers, float]]:
        """The name that is shared, if one is; the pages that it reaches; and its weight."""
        own, written = set(self._index.names.of_page[seed]), proper_names(text)
        spellings = {title_key(name): name for name in written}
        known = dict(sorted(self._index.names.used_in(text), key=lambda use: use[1]))
        for name, is_proper in list(known.items())[-MOST_NAMES:]:
            if name in own or self._is_asked(name):
                continue
            pages, case = self._called(name), 1 if is_proper else LOWER_CASE
            yield "", pages, NAMED_BY_SEED * case * self._mentions.of(name).rarity
            for entity in pages[self._is_entity[pages]]:
                everywhere = self._mentions.of_entity(entity)
                weight = SHARED_WITH_SEED * case * everywhere.rarity
                yield spellings.get(name, name), everywhere.pages, weight
        for name in written[:MOST_NAMES]:
            if is_particular(name) and title_key(name) not in own and not self._is_asked(name):
                mentions = self._mentions.of(name)
                yield name, mentions.pages, SHARED_WITH_SEED * mentions.rarity

    def _is_asked(self, name: str) -> bool:
        return terms_of_name(name, self._language) <= self._terms.keys()

    def _called(self, name: str) -> Numbers:
        return among(self._index.names.called[name], self._allowed)
