"""Three-way merges: two edits from one base become one, unless they touch the same place."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, TypeVar

T = TypeVar("T")
_ABSENT: Any = object()
# Comparing is quadratic, so an edit that spans more lines counts as one change to them all.
MOST_LINES_COMPARED = 5_000


class MergeConflict(Exception):
    pass


@dataclass(frozen=True, order=True)
class _Hunk:
    """Lines `start` to `end` of the base are replaced by `lines`."""

    start: int
    end: int
    lines: tuple[str, ...]


def merge_value(base: T, ours: T, theirs: T) -> T:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    raise MergeConflict


def merge_lists(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Keep both sides' additions and removals."""
    if theirs == base:
        return ours
    kept = [item for item in theirs if item in ours or item not in base]
    return kept + [item for item in ours if item not in base and item not in kept]


def merge_mappings(
    base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]
) -> dict[str, Any]:
    merged = {
        key: merge_value(*(side.get(key, _ABSENT) for side in (base, ours, theirs)))
        for key in {**theirs, **ours}
    }
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def merge_text(base: str, ours: str, theirs: str) -> str:
    if ours in (base, theirs) or theirs == base:
        return merge_value(base, ours, theirs)
    # Ending every side with a newline keeps an append from also rewriting the last line.
    base_lines, our_lines, their_lines = (_lines(side) for side in (base, ours, theirs))
    hunks = sorted({*_hunks(base_lines, our_lines), *_hunks(base_lines, their_lines)})
    merged: list[str] = []
    position = 0
    previous: _Hunk | None = None
    for hunk in hunks:
        if previous and _collide(previous, hunk):
            raise MergeConflict
        merged += [*base_lines[position : hunk.start], *hunk.lines]
        position, previous = hunk.end, hunk
    text = "".join(merged + base_lines[position:])
    ends_line = merge_value(*(side.endswith("\n") for side in (base, ours, theirs)))
    return text if ends_line else text.removesuffix("\n")


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _hunks(base: list[str], edited: list[str]) -> list[_Hunk]:
    head = _shared_start(base, edited)
    tail = _shared_start(base[head:][::-1], edited[head:][::-1])
    old, new = base[head : len(base) - tail], edited[head : len(edited) - tail]
    if max(len(old), len(new)) > MOST_LINES_COMPARED:
        return [_Hunk(head, head + len(old), tuple(new))]
    return [
        _Hunk(head + start, head + end, tuple(new[new_start:new_end]))
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _shared_start(first: list[str], second: list[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _collide(first: _Hunk, second: _Hunk) -> bool:
    both_insert_here = first.start == first.end == second.start == second.end
    return second.start < first.end or both_insert_here
