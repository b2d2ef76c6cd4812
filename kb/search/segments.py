"""Postings sorted by term, in runs that are cheap to add to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Slots = NDArray[np.int32]
Counts = NDArray[np.uint16]

# Merging needs several times a segment's memory, so the largest are left alone.
_LARGEST_MERGE = 2_000_000


@dataclass(frozen=True)
class Segment:
    # Distinct and ascending. A term's postings run from its start to the next term's.
    terms: Numbers
    starts: Numbers
    slots: Slots
    counts: Counts

    @classmethod
    def of(cls, terms: Numbers, slots: Slots, counts: Counts) -> Self:
        order = np.argsort(terms)
        terms = terms[order]
        starts = np.flatnonzero(np.concatenate([[True], terms[1:] != terms[:-1]]))
        return cls(terms[starts], np.append(starts, len(terms)), slots[order], counts[order])

    def __len__(self) -> int:
        return len(self.slots)


@dataclass(frozen=True)
class Postings:
    """Where each term stands, and how often. A slot is a page or a passage."""

    segments: tuple[Segment, ...] = ()

    def extended(self, terms: Numbers, slots: Slots, counts: Counts) -> "Postings":
        """Segments of like size are merged, so there are few and an edit sorts little."""
        segments = list(self.segments)
        while segments and len(segments[-1]) <= min(2 * len(terms), _LARGEST_MERGE - len(terms)):
            last = segments.pop()
            terms = np.concatenate([np.repeat(last.terms, np.diff(last.starts)), terms])
            slots = np.concatenate([last.slots, slots])
            counts = np.concatenate([last.counts, counts])
        return Postings((*segments, Segment.of(terms, slots, counts))) if len(terms) else self

    def find(self, term: int) -> tuple[Numbers, Counts]:
        slots, counts = [np.empty(0, np.int32)], [np.empty(0, np.uint16)]
        for segment in self.segments:
            at = segment.terms.searchsorted(term)
            if at < len(segment.terms) and segment.terms[at] == term:
                run = slice(segment.starts[at], segment.starts[at + 1])
                slots.append(segment.slots[run])
                counts.append(segment.counts[run])
        # NumPy would widen the slots again each time that they index an array.
        return np.concatenate(slots, dtype=np.int64), np.concatenate(counts)

    def shared_by(self, terms: Iterable[int]) -> Numbers:
        """The slots that have every one of the terms, and none if there are no terms."""
        runs = sorted((self.find(term)[0] for term in terms), key=len)
        shared = runs[0] if runs else np.empty(0, np.int64)
        for run in runs[1:]:
            if len(shared):
                is_there = np.zeros(max(run.max(), shared.max()) + 1, np.bool_)
                is_there[run] = True
                shared = shared[is_there[shared]]
        return shared
