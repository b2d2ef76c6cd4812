"""BM25, for whole pages and for passages."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kb.search.index import Field, Scores
from kb.search.segments import Numbers
from kb.search.terms import term_number

SATURATION = 1.2
LENGTH_PENALTY = 0.75


class TermScores(NamedTuple):
    """Where one term stands, and what it adds to the score of each of those places."""

    rarity: float
    slots: Numbers
    scores: Scores


def score_term(field: Field, term: str) -> TermScores:
    slots, counts = field.postings.find(term_number(term))
    is_whole = field.size == len(field.is_live)
    found = len(slots) if is_whole else int(field.is_live[slots].sum())
    rarity = math.log((field.size + 1) / (found + 0.5))
    if not found:
        return TermScores(rarity, slots[:0], np.empty(0, np.float32))
    weights = counts.astype(np.float32)
    damping = field.relative_lengths[slots]
    damping *= SATURATION * LENGTH_PENALTY
    damping += SATURATION * (1 - LENGTH_PENALTY)
    damping += weights
    weights *= rarity
    weights /= damping
    return TermScores(rarity, slots, weights)


def add_up(field: Field, terms: Mapping[str, TermScores]) -> Scores:
    total = np.zeros(len(field.is_live), np.float32)
    for term in terms.values():
        np.add.at(total, term.slots, term.scores)
    return total
