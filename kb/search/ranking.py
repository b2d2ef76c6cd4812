"""Blends words, meaning and the hop into one order."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kb.search import hop
from kb.search.bm25 import add_up, score_term
from kb.search.index import Index, Mask, Scores, Standing
from kb.search.ordering import among, best_first
from kb.search.periods import closeness, period_in
from kb.search.segments import Numbers
from kb.search.terms import title_key

# Words have the rest, half for the whole page and half for its best passage.
MEANING_SHARE = 0.5
# Of that, this much is for a page's opening passage, which says what the page is about.
OPENING_SHARE = 0.3
# For a page dated in the day or month that the question names.
IN_PERIOD = 0.3
# A page with none of the words needs a cosine that unrelated passages seldom reach by chance. With
# the default model that is about this, and this much more for each tenfold of passages.
CHANCE_COSINE = 0.21
CHANCE_PER_TENFOLD = 0.03
# Cosines are scaled by the best, but never by less than this, which would blow up noise.
GOOD_COSINE = 0.5
# A lift of less is not given as a reason, and finds no page by itself.
LEAST_LIFT = 0.1

CANDIDATE_WEIGHT = 0.75
SUPERSEDED_WEIGHT = 0.5
EVIDENCE_WEIGHT = 0.75
# For the best entity page; the nth has an nth of it, since they repeat what other pages say.
ENTITY_WEIGHT = 0.5
PASSAGES_PER_HIT = 3

# From the passages that may be found and their keyword scores; see kb.search.similarity.
Cosines = Callable[[Index, Mask, Scores], Scores]
PassageReader = Callable[[Index, Iterable[int]], Mapping[int, tuple[str, str]]]


class Ranked(NamedTuple):
    page: int
    score: float
    passages: Sequence[int]
    coverage: float = 0
    similarity: float | None = None
    is_titled: bool = False
    is_named: bool = False
    is_similar: bool = False
    lift: hop.Lift | None = None


@dataclass(frozen=True, kw_only=True)
class Question:
    text: str
    terms: Sequence[str]
    language: str
    allowed: Mask


class Ranking:
    """Starts from words alone. Each further step is optional."""

    def __init__(self, index: Index, question: Question) -> None:
        self._index, self._question = index, question
        self._is_entity = index.having(Standing.ENTITY) & question.allowed
        is_source = question.allowed & ~self._is_entity
        self._is_source = is_source if is_source.any() else question.allowed
        self._terms = {term: score_term(index.pages, term) for term in question.terms}
        in_passages = {term: score_term(index.passages, term) for term in question.terms}
        self._passages = add_up(index.passages, in_passages)
        pages, best = add_up(index.pages, self._terms), index.best_of_each_page(self._passages)
        # Entity pages set no scale, so that dreaming changes no other page's score.
        self._pages = pages / self._highest(pages)
        self._passages /= self._highest(best)
        period = period_in(question.text)
        self._timely = IN_PERIOD * closeness(index.days, period) if period else np.float32(0)
        self._scores = (self._pages + best / self._highest(best)) / 2 + self._timely
        self._is_found = question.allowed & (pages > 0)
        self._nearest: Scores | None = None
        self._is_similar = np.zeros(len(index), np.bool_)
        self._named = np.zeros(len(index), np.float32)
        self._hop: hop.Hop | None = None

    def add_meaning(self, cosines_of: Cosines) -> None:
        index = self._index
        allowed = self._question.allowed[index.owners]
        cosines = cosines_of(index, allowed, self._passages * allowed)
        is_waiting = np.isnan(cosines)
        cosines[is_waiting] = 0
        self._nearest = index.best_of_each_page(cosines)
        meaning = cosines / max(self._highest(self._nearest), GOOD_COSINE)
        # A page that was just written must not lose for having no vectors yet.
        meaning[is_waiting] = self._passages[is_waiting]
        words_share = (1 - MEANING_SHARE) / 2
        meaning *= MEANING_SHARE
        self._passages = words_share * self._passages + (1 - OPENING_SHARE) * meaning
        self._scores = words_share * self._pages + index.best_of_each_page(self._passages)
        self._scores += OPENING_SHARE * meaning[index.first_passages[:-1]]
        self._scores = self._scores.clip(1e-6) / self._highest(self._scores) + self._timely
        chance = CHANCE_COSINE + CHANCE_PER_TENFOLD * math.log10(np.count_nonzero(allowed))
        self._is_similar = self._question.allowed & (self._nearest >= chance)
        self._is_found |= self._is_similar

    def add_hop(self, read: PassageReader) -> None:
        question = self._question
        self._hop = hop.Hop(self._index, question.allowed, question.language, self._terms)
        self._named, renamed = self._hop.named_by(question.text)
        self._scores = self._scores + self._named + renamed
        self._is_found |= renamed > 0
        standing = self._weighted(self._scores) * (self._is_found & self._is_source)
        seeds = {
            int(page): self._best_passages(page)[: hop.PASSAGES_PER_SEED]
            for page in best_first(standing, hop.SEEDS)
        }
        found = read(self._index, [slot for slots in seeds.values() for slot in slots])
        texts = {
            page: "\n".join(found[slot][1] for slot in slots if slot in found)
            for page, slots in seeds.items()
        }
        lifts = self._hop.lifts(self._scores, texts)
        self._scores += lifts
        self._is_found |= lifts >= LEAST_LIFT

    def best(self, limit: int) -> list[Ranked]:
        scores = self._weighted(self._scores) * self._is_found
        titled = self._titled()
        if self._is_source is not self._question.allowed:
            entities = best_first(scores * self._is_entity, limit)
            lowered = scores[entities] * ENTITY_WEIGHT / np.arange(1, len(entities) + 1)
            scores[self._is_entity] = 0
            scores[entities] = lowered
        scores[titled] += max(scores.max(), 1)
        pages = best_first(scores, limit)
        coverage = self._coverage()
        lifts = self._hop.reasons_for(pages, LEAST_LIFT) if self._hop else {}
        return [
            Ranked(
                page=page,
                score=float(scores[page]),
                passages=self._best_passages(page),
                coverage=float(coverage[page]),
                similarity=None if self._nearest is None else float(self._nearest[page]) or None,
                is_titled=page in titled,
                is_named=bool(self._named[page] >= LEAST_LIFT),
                is_similar=bool(self._is_similar[page]),
                lift=lifts.get(page),
            )
            for page in pages.tolist()
        ]

    def _highest(self, scores: Scores) -> float:
        return float((scores * self._is_source).max()) or float(scores.max()) or 1

    def _weighted(self, scores: Scores) -> Scores:
        weighted = scores.copy()
        for standing, weight in [
            (Standing.CANDIDATE, CANDIDATE_WEIGHT),
            (Standing.SUPERSEDED, SUPERSEDED_WEIGHT),
            (Standing.EVIDENCE, EVIDENCE_WEIGHT),
        ]:
            weighted[self._index.having(standing)] *= weight
        return weighted

    def _titled(self) -> Numbers:
        slots = self._index.names.titled.get(title_key(self._question.text), [])
        return among(slots, self._question.allowed)

    def _coverage(self) -> Scores:
        covered = np.zeros(len(self._index), np.float32)
        for term in self._terms.values():
            covered[term.slots] += term.rarity
        return covered / (sum(term.rarity for term in self._terms.values()) or 1)

    def _best_passages(self, page: int) -> list[int]:
        slots = self._index.passages_of(page)
        scores = self._passages[slots.start : slots.stop]
        order = np.argsort(-scores, kind="stable")[:PASSAGES_PER_HIT].tolist()
        return [slots[at] for at in order if at == order[0] or scores[at] > scores[order[0]] / 2]
