"""Which parts of a text an edit replaced, without guessing among repeated lines or words.

Only a piece that occurs once on each side, or that continues a shared start or end, counts as
kept. What cannot be aligned that way is one larger change, which conflicts rather than misleads.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# Each round takes near-linear time, and real edits settle in two or three.
_MOST_ROUNDS = 8


@dataclass(frozen=True)
class Hunk:
    """Pieces `start` to `end` of the base are replaced by `pieces`."""

    start: int
    end: int
    pieces: tuple[str, ...]


def hunks_between(base: Sequence[str], edited: Sequence[str]) -> list[Hunk]:
    return list(_hunks(base, edited, offset=0, rounds=_MOST_ROUNDS))


def applied(base: Sequence[str], hunks: Sequence[Hunk], start: int, end: int) -> str:
    """The base from `start` to `end`, with hunks that lie within that span."""
    pieces: list[str] = []
    for hunk in hunks:
        pieces += [*base[start : hunk.start], *hunk.pieces]
        start = hunk.end
    return "".join([*pieces, *base[start:end]])


def reach(base: Sequence[str], hunk: Hunk) -> tuple[int, int]:
    """Where it may really have been made: among repeats, several places give the same text."""
    if hunk.pieces and hunk.start < hunk.end:
        return hunk.start, hunk.end
    block = hunk.pieces or base[hunk.start : hunk.end]
    start, end = hunk.start, hunk.end
    while start > 0 and base[start - 1] == block[(start - 1 - hunk.start) % len(block)]:
        start -= 1
    while end < len(base) and base[end] == block[(end - hunk.end) % len(block)]:
        end += 1
    return start, end


def _hunks(old: Sequence[str], new: Sequence[str], *, offset: int, rounds: int) -> Iterator[Hunk]:
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    old, new, offset = old[head : len(old) - tail], new[head : len(new) - tail], offset + head
    anchors = _anchors(old, new) if old and new and rounds else []
    if not anchors:
        if old or new:
            yield Hunk(offset, offset + len(old), tuple(new))
        return
    old_start = new_start = 0
    for old_end, new_end in [*anchors, (len(old), len(new))]:
        if old_start < old_end or new_start < new_end:
            gaps = old[old_start:old_end], new[new_start:new_end]
            yield from _hunks(*gaps, offset=offset + old_start, rounds=rounds - 1)
        old_start, new_start = old_end + 1, new_end + 1


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The most pieces that occur once on each side, in the same order: their two positions."""
    in_old, in_new = Counter(old), Counter(new)
    places = {piece: index for index, piece in enumerate(new) if in_new[piece] == 1}
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for index, piece in enumerate(old):
        if in_old[piece] == 1 and piece in places:
            pair = index, places[piece]
            length = bisect_left(ends, pair[1], key=lambda end: end[1])
            before[pair] = ends[length - 1] if length else None
            ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (previous := before[chain[-1]]):
        chain.append(previous)
    return chain[::-1]
