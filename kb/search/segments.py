"""Postings sorted by term, in runs that are cheap to add to."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Slots = NDArray[np.int32]
Counts = NDArray[np.uint16]

# Merging needs several times a segment's memory, so the largest are left alone.
_LARGEST_MERGE = 2_000_000
_NO_SLOTS: Slots = np.empty(0, np.int32)
_NO_COUNTS: Counts = np.empty(0, np.uint16)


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

    def run_of(self, term: int) -> slice | None:
        terms, starts = self._views
        at = bisect_left(terms, term)
        return slice(starts[at], starts[at + 1]) if at < len(terms) and terms[at] == term else None

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """Quicker than the arrays to search for one value."""
        return self.terms.data, self.starts.data


_Run = tuple[Segment, slice]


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
        runs = list(self._runs(term))
        counts = np.concatenate([_NO_COUNTS, *(segment.counts[run] for segment, run in runs)])
        return _slots_in(runs), counts

    def has(self, term: int, among: NDArray[np.bool_]) -> bool:
        return any(among[segment.slots[run]].any() for segment, run in self._runs(term))

    def shared_by(self, terms: Iterable[int]) -> Numbers:
        """The slots that have every one of the terms, and none if there are no terms."""
        rarest, *others = sorted((list(self._runs(term)) for term in terms), key=_size) or [[]]
        shared = _slots_in(rarest)
        for runs in others:
            if len(shared):
                slots = _slots_in(runs)
                is_there = np.zeros(max(slots.max(), shared.max()) + 1, np.bool_)
                is_there[slots] = True
                shared = shared[is_there[shared]]
        return shared

    def _runs(self, term: int) -> Iterator[_Run]:
        for segment in self.segments:
            if run := segment.run_of(term):
                yield segment, run


def _size(runs: list[_Run]) -> int:
    return sum(run.stop - run.start for _, run in runs)


def _slots_in(runs: list[_Run]) -> Numbers:
    # NumPy would widen the slots again each time that they index an array.
    return np.concatenate(
        [_NO_SLOTS, *(segment.slots[run] for segment, run in runs)], dtype=np.int64
    )
