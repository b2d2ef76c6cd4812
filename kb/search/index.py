"""A space's search tables as arrays, so that a query costs no more than the postings it reads.

An index never changes: adding to it gives another, which shares most of its memory. A page is
known by its slot, the order in which it was added, and keeps that slot after it is deleted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntFlag
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.search.names import Names
from kb.search.postings import PackedPostings
from kb.search.segments import Counts, Numbers, Postings

Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]


class Standing(IntFlag):
    """What can change about an entry while its text does not. A deleted one has none."""

    FOR_PEOPLE = 1
    FOR_AGENTS = 2
    CANDIDATE = 4
    SUPERSEDED = 8
    ENTITY = 16
    EVIDENCE = 32


class StoredEntry(NamedTuple):
    id: int
    title: str
    aliases: Sequence[str]
    postings: PackedPostings


def _no_numbers() -> Numbers:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Level:
    """All pages, or all passages."""

    postings: Postings = field(default_factory=Postings)
    # In weighted terms.
    lengths: Numbers = field(default_factory=_no_numbers)

    def __len__(self) -> int:
        return len(self.lengths)

    def extended(self, terms: Numbers, counts: Counts, sizes: Numbers) -> "Level":
        offsets = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        lengths = np.bincount(offsets, counts, len(sizes)).astype(np.int64)
        return Level(
            self.postings.extended(terms, offsets + np.int32(len(self)), counts),
            np.concatenate([self.lengths, lengths]),
        )


@dataclass(frozen=True)
class Field:
    """A level, with the statistics of what has not been deleted."""

    postings: Postings
    is_live: Mask
    size: int
    # Each slot's length against the average.
    relative_lengths: Scores

    @classmethod
    def of(cls, level: Level, is_live: Mask) -> "Field":
        size = int(is_live.sum())
        average = max(level.lengths[is_live].sum() / max(size, 1), 1)
        return cls(level.postings, is_live, size, (level.lengths / average).astype(np.float32))


@dataclass(frozen=True)
class Index:
    entry_ids: Numbers = field(default_factory=_no_numbers)
    standings: Numbers = field(default_factory=_no_numbers)
    # Each page's date, as an ordinal.
    days: Numbers = field(default_factory=_no_numbers)
    page_level: Level = field(default_factory=Level)
    passage_level: Level = field(default_factory=Level)
    # For each passage, the slot of its page and the digest that its vector is stored under.
    owners: Numbers = field(default_factory=_no_numbers)
    digests: Numbers = field(default_factory=_no_numbers)
    # Shared with the indexes that grow from this one, so it may know slots that this one lacks.
    names: Names = field(default_factory=Names)

    def __len__(self) -> int:
        return len(self.entry_ids)

    def extended(self, entries: Sequence[StoredEntry]) -> "Index":
        """The new pages have no standing yet."""
        if not entries:
            return self
        packed = [entry.postings for entry in entries]
        terms = np.frombuffer(b"".join(one.terms for one in packed), "<i8")
        counts = np.frombuffer(b"".join(one.counts for one in packed), "<u2")
        sizes = np.frombuffer(b"".join(one.sizes for one in packed), "<u4").astype(np.int64)
        digests = np.frombuffer(b"".join(one.digests for one in packed), "<i8")
        passage_counts = np.array([len(one.digests) // 8 for one in packed])
        is_page = np.zeros(len(sizes), np.bool_)
        is_page[np.cumsum(passage_counts + 1) - passage_counts - 1] = True
        of_page = np.repeat(is_page, sizes)
        slots = np.arange(len(self), len(self) + len(entries))
        for slot, entry in enumerate(entries, len(self)):
            self.names.add(slot, entry.title, entry.aliases)
        return Index(
            entry_ids=np.append(self.entry_ids, [entry.id for entry in entries]),
            standings=np.append(self.standings, np.zeros(len(entries), np.int64)),
            days=np.append(self.days, np.zeros(len(entries), np.int64)),
            page_level=self.page_level.extended(terms[of_page], counts[of_page], sizes[is_page]),
            passage_level=self.passage_level.extended(
                terms[~of_page], counts[~of_page], sizes[~is_page]
            ),
            owners=np.append(self.owners, np.repeat(slots, passage_counts)),
            digests=np.append(self.digests, digests),
            names=self.names,
        )

    def with_standings(self, entry_ids: Numbers, standings: Numbers, days: Numbers) -> "Index":
        """Entries that are not listed count as deleted."""
        _, slots, listed = np.intersect1d(
            self.entry_ids, entry_ids, assume_unique=True, return_indices=True
        )
        current = np.zeros((2, len(self)), np.int64)
        current[:, slots] = standings[listed], days[listed]
        if np.array_equal(current, [self.standings, self.days]):
            return self
        return replace(self, standings=current[0], days=current[1])

    def having(self, standing: Standing) -> Mask:
        return np.asarray(self._flags & int(standing) != 0)

    def passages_of(self, page: int) -> range:
        return range(self.first_passages[page], self.first_passages[page + 1])

    def best_of_each_page(self, passage_scores: Scores) -> Scores:
        best = passage_scores[self.first_passages[:-1]]
        np.maximum.at(best, self.owners, passage_scores)
        return best

    def passages_with(self, digests: Numbers) -> tuple[Numbers, Numbers]:
        """The passages of each digest in turn, and how many each has."""
        order, ascending = self._by_digest
        starts = ascending.searchsorted(digests)
        counts = ascending.searchsorted(digests, side="right") - starts
        earlier = np.cumsum(counts) - counts
        return order[np.repeat(starts - earlier, counts) + np.arange(counts.sum())], counts

    @cached_property
    def first_passages(self) -> Numbers:
        """Each page's first passage, and then the number of passages."""
        return np.searchsorted(self.owners, np.arange(len(self) + 1))

    @cached_property
    def pages(self) -> Field:
        return Field.of(self.page_level, self.standings != 0)

    @cached_property
    def passages(self) -> Field:
        return Field.of(self.passage_level, self.pages.is_live[self.owners])

    @cached_property
    def _flags(self) -> NDArray[np.uint8]:
        return self.standings.astype(np.uint8)

    @cached_property
    def _by_digest(self) -> tuple[Numbers, Numbers]:
        order = np.argsort(self.digests)
        return order, self.digests[order]
