"""The hop through entities: from a question to the pages it names, and from the best pages to
those that they name or share a rare name with.

The second half of "where did the author of X study?" stands on a page that has none of the
question's rare words. The page about X says who that is.
"""

import math
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kb.search.bm25 import TermScores, add_up
from kb.search.index import Index, Mask, Scores, Standing
from kb.search.names import proper_names
from kb.search.segments import Numbers
from kb.search.terms import smallest_terms, term_number, title_key

SEEDS = 3
PASSAGES_PER_SEED = 2
NAMES_PER_SEED = 30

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
RARITY_POWER = 1.0


class Lift(NamedTuple):
    seed: int
    # Empty where the seed names the page itself.
    name: str


class _Mentions(NamedTuple):
    pages: Numbers
    rarity: float


@dataclass
class Hop:
    index: Index
    allowed: Mask
    language: str
    terms: Mapping[str, TermScores]
    # By page, the strongest lift and its amount, to say why it was found.
    _links: list[tuple[Lift, Numbers, Scores]] = field(default_factory=list)
    _known: dict[str, _Mentions] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._is_entity = self.index.having(Standing.ENTITY)
        # An entity page repeats its sources, so it would make each name look more common.
        self._is_source = self.index.pages.is_live & ~self._is_entity
        self._sources = int(np.count_nonzero(self._is_source))

    def named_by(self, question: str) -> tuple[Scores, Scores]:
        """What pages gain for being named, and for using another name of an entity that is."""
        named, renamed = np.zeros((2, len(self.index)), np.float32)
        for name, is_proper in self.index.names.used_in(question):
            pages, mentions = self._called(name), self._mentions(name)
            weight = NAMED_BY_QUESTION * mentions.rarity * (1 if is_proper else LOWER_CASE)
            named[pages] = np.maximum(named[pages], weight)
            for entity in pages[self._is_entity[pages]]:
                everywhere = self._entity_mentions(entity)
                others = np.setdiff1d(everywhere.pages, mentions.pages)
                renamed[others] = np.maximum(renamed[others], OTHER_NAME * everywhere.rarity)
        return named, renamed * self.allowed

    def lifts(self, scores: Scores, seeds: Mapping[int, str]) -> Scores:
        """`seeds` has the text that matched in each of the best pages."""
        lifts = np.zeros(len(self.index), np.float32)
        kept = {}
        best = max((scores[seed] for seed in seeds), default=1)
        for seed, text in seeds.items():
            lacking = {term: one for term, one in self.terms.items() if seed not in one.slots}
            rest = add_up(self.index.pages, lacking) * (self.allowed & self._is_source)
            fit = FOR_THE_LINK + FOR_THE_REST * rest / max(rest.max(), 1e-9)
            strength, highest = (scores[seed] / best) ** 2, 0.0
            for name, reached, weight in self._links_from(seed, text):
                pages = reached[self.allowed[reached] & (reached != seed)]
                amounts = strength * weight * fit[pages]
                lifts[pages] = np.maximum(lifts[pages], amounts)
                self._links.append((Lift(seed, name), pages, amounts))
                highest = max(highest, amounts[self._is_source[pages]].max(initial=0))
            kept[seed] = highest
        # A seed is the first half of the answer, so it rises with what it leads to.
        lifts[list(kept)] += list(kept.values())
        return lifts

    def reasons_for(self, pages: Numbers, least: float) -> dict[int, Lift]:
        """The strongest link to each of these pages, if it came to `least`."""
        is_asked = np.zeros(len(self.index), np.bool_)
        is_asked[pages] = True
        found = [
            (float(amounts[at]), int(reached[at]), lift)
            for lift, reached, amounts in self._links
            for at in np.flatnonzero(is_asked[reached] & (amounts >= least))
        ]
        return {page: lift for _, page, lift in sorted(found)}

    def _links_from(self, seed: int, text: str) -> Iterator[tuple[str, Numbers, float]]:
        own, asked = set(self.index.names.of_page[seed]), self.terms.keys()
        known = dict(sorted(self.index.names.used_in(text), key=lambda use: use[1]))
        for name, is_proper in list(known.items())[-NAMES_PER_SEED:]:
            if name in own or self._is_within(name, asked):
                continue
            pages = self._called(name)
            weight = NAMED_BY_SEED * self._mentions(name).rarity * (1 if is_proper else LOWER_CASE)
            yield "", pages[~self._is_entity[pages]], weight
            for entity in pages[self._is_entity[pages]]:
                everywhere = self._entity_mentions(entity)
                yield name, everywhere.pages, SHARED_WITH_SEED * everywhere.rarity
        for name in proper_names(text)[:NAMES_PER_SEED]:
            if title_key(name) not in own and not self._is_within(name, asked):
                mentions = self._mentions(name)
                yield name, mentions.pages, SHARED_WITH_SEED * mentions.rarity

    def _is_within(self, name: str, terms: Set[str]) -> bool:
        return set(smallest_terms(name, self.language)) <= terms

    def _called(self, name: str) -> Numbers:
        slots = np.array(self.index.names.called[name])
        slots = slots[slots < len(self.index)]
        return slots[self.allowed[slots]]

    def _mentions(self, name: str) -> _Mentions:
        """Pages with a passage that has all the name's words."""
        key = title_key(name)
        if key not in self._known:
            numbers = [term_number(term) for term in smallest_terms(name, self.language)]
            passages = self.index.passages.postings.shared_by(numbers)
            self._known[key] = self._counted(self.index.owners[passages])
        return self._known[key]

    def _entity_mentions(self, entity: int) -> _Mentions:
        names = self.index.names.of_page[entity]
        return self._counted(np.concatenate([self._mentions(name).pages for name in names]))

    def _counted(self, pages: Numbers) -> _Mentions:
        is_mentioning = np.zeros(len(self.index), np.bool_)
        is_mentioning[pages] = True
        pages = np.flatnonzero(is_mentioning & self._is_source)
        if not len(pages):
            return _Mentions(pages, 0)
        rarity = math.log((self._sources + 1) / (len(pages) + 0.5)) / math.log(self._sources + 1)
        return _Mentions(pages, rarity**RARITY_POWER)
