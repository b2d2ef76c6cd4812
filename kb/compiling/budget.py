"""Shares a file's lines and bytes among rules, scopes and decisions. No entry is ever cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from kb.compiling.approved import Page

# What the two lists are sure of. Rules get the rest, and what one part leaves goes to the others.
_SCOPES_SHARE = 0.15
_DECISIONS_SHARE = 0.25


@dataclass(frozen=True)
class Size:
    lines: int
    bytes: int

    def __sub__(self, other: Self) -> "Size":
        return Size(self.lines - other.lines, self.bytes - other.bytes)

    def share(self, fraction: float) -> "Size":
        return Size(int(self.lines * fraction), int(self.bytes * fraction))

    def excess_over(self, other: Self) -> "Size":
        return Size(max(0, self.lines - other.lines), max(0, self.bytes - other.bytes))

    def fits(self, room: Self) -> bool:
        return self.lines <= room.lines and self.bytes <= room.bytes


@dataclass(frozen=True, eq=False)
class Entry:
    text: str
    size: Size
    pages: Sequence[Page]


@dataclass(frozen=True)
class Entries:
    rules: list[Entry]
    scopes: list[Entry]
    decisions: list[Entry]

    @property
    def all(self) -> list[Entry]:
        return [*self.rules, *self.scopes, *self.decisions]


def choose(entries: Entries, room: Size) -> set[Entry]:
    chosen: set[Entry] = set()
    left = room
    for part, share in ((entries.scopes, _SCOPES_SHARE), (entries.decisions, _DECISIONS_SHARE)):
        allowance = room.share(share)
        left -= allowance - _fill(chosen, part, allowance)
    _fill(chosen, entries.all, left)
    return chosen


def _fill(chosen: set[Entry], entries: list[Entry], room: Size) -> Size:
    """Adds, in order, each entry that still fits. Returns the room that is left."""
    for entry in entries:
        if entry not in chosen and entry.size.fits(room):
            chosen.add(entry)
            room -= entry.size
    return room
