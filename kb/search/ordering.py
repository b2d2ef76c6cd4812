"""Picking slots."""

import numpy as np

from kb.search.index import Mask, Scores
from kb.search.segments import Numbers


def best_first(scores: Scores, most: int) -> Numbers:
    """The slots with the highest scores above 0. Of equals, the earlier comes first."""
    # Partitioning is slow on the many zeros, and a sample's best give a floor that few pass.
    sample = np.sort(scores[:: max(len(scores) // (20 * most), 1)])
    floor = sample[-most] if len(sample) >= most else 0
    slots = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    if len(slots) > most:
        slots = slots[scores[slots] >= np.partition(scores[slots], -most)[-most]]
    return slots[np.argsort(-scores[slots], kind="stable")[:most]]


def among(slots: list[int], allowed: Mask) -> Numbers:
    """Names may list slots that were added after the mask was made."""
    known = np.array(slots, np.int64)
    known = known[known < len(allowed)]
    return np.asarray(known[allowed[known]])
