"""Three-way merges: two edits from one base become one, unless they touch the same place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from kb.alignment import Hunk, applied, hunks_between, reach

T = TypeVar("T")
_ABSENT: Any = object()
_WORD_OR_SPACE = re.compile(r"[^\s。！？]+[。！？]?|\s+|.")
# Changes to "30" and to "seconds" are each sound alone, and wrong together.
FEWEST_WORDS_BETWEEN = 4


class MergeConflict(Exception):
    pass


@dataclass(frozen=True)
class Clash:
    """Whole lines that the two sides changed differently."""

    ours: str
    theirs: str


@dataclass
class _Region:
    """A span of the base, with the hunks of each side that must be decided together."""

    start: int
    end: int
    ours: list[Hunk] = field(default_factory=list)
    theirs: list[Hunk] = field(default_factory=list)

    def texts(self, base: Sequence[str]) -> tuple[str, str, str]:
        was, ours, theirs = (
            applied(base, hunks, self.start, self.end) for hunks in ([], self.ours, self.theirs)
        )
        return was, ours, theirs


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
    parts = merge_parts(base, ours, theirs)
    if any(isinstance(part, Clash) for part in parts):
        raise MergeConflict
    return "".join(map(str, parts))


def merge_parts(base: str, ours: str, theirs: str) -> list[str | Clash]:
    """The merged text in order, with a clash wherever it cannot be decided."""
    if ours in (base, theirs) or theirs == base:
        return [merge_value(base, ours, theirs)]
    # Ending every side with a newline keeps an append from also rewriting the last line.
    lines, our_lines, their_lines = (_lines(side) for side in (base, ours, theirs))
    regions = _regions(lines, our_lines, their_lines, belong_together=_lines_collide)
    taken = _taken_by_both(lines, regions)
    parts: list[str | Clash] = []
    position = 0
    for region in regions:
        parts += ["".join(lines[position : region.start]), _settle(lines, region, taken)]
        position = region.end
    parts = [part for part in (*parts, "".join(lines[position:])) if part]
    ends_line = merge_value(*(side.endswith("\n") for side in (base, ours, theirs)))
    if parts and isinstance(parts[-1], str) and not ends_line:
        parts[-1] = parts[-1].removesuffix("\n")
    return parts


def _taken_by_both(lines: Sequence[str], regions: Sequence[_Region]) -> set[str]:
    taken: set[str] = set()
    for was, ours, theirs in (region.texts(lines) for region in regions):
        taken |= set(_lines(was)) - set(_lines(ours)) - set(_lines(theirs))
    return taken


def _settle(lines: Sequence[str], region: _Region, taken: set[str]) -> str | Clash:
    was, ours, theirs = region.texts(lines)
    if ours == theirs:
        return ours
    # One side moved a line here that the other moved elsewhere, changed or deleted.
    if taken & _written_lines(region.ours + region.theirs):
        return Clash(ours, theirs)
    if was in (ours, theirs):
        return merge_value(was, ours, theirs)
    try:
        return _merge_words(was, ours, theirs)
    except MergeConflict:
        return Clash(ours, theirs)


def _merge_words(base: str, ours: str, theirs: str) -> str:
    words, our_words, their_words = (_WORD_OR_SPACE.findall(side) for side in (base, ours, theirs))
    merged = [
        Hunk(region.start, region.end, (merge_value(*region.texts(words)),))
        for region in _regions(words, our_words, their_words, belong_together=_words_collide)
    ]
    return applied(words, merged, 0, len(words))


def _regions(
    base: Sequence[str],
    ours: Sequence[str],
    theirs: Sequence[str],
    *,
    belong_together: Callable[[Sequence[str], _Region, _Region], bool],
) -> list[_Region]:
    singles = [
        *(_Region(*reach(base, hunk), ours=[hunk]) for hunk in hunks_between(base, ours)),
        *(_Region(*reach(base, hunk), theirs=[hunk]) for hunk in hunks_between(base, theirs)),
    ]
    regions: list[_Region] = []
    for single in sorted(singles, key=lambda region: (region.start, region.end)):
        if regions and belong_together(base, regions[-1], single):
            regions[-1].end = max(regions[-1].end, single.end)
            regions[-1].ours += single.ours
            regions[-1].theirs += single.theirs
        else:
            regions.append(single)
    for region in regions:
        for hunks in (region.ours, region.theirs):
            hunks.sort(key=lambda hunk: hunk.start)
    return regions


def _lines_collide(base: Sequence[str], first: _Region, second: _Region) -> bool:
    if first.end != second.start:
        return first.end > second.start
    before, after = first.ours + first.theirs, second.ours + second.theirs
    both_insert = all(any(hunk.start == hunk.end for hunk in side) for side in (before, after))
    # A line that both wrote on either side of one boundary would be doubled.
    return both_insert or bool(_written_lines(before) & _written_lines(after))


def _words_collide(base: Sequence[str], first: _Region, second: _Region) -> bool:
    between = base[first.end : second.start]
    if any("\n" in piece or piece[-1] in ".!?。！？" for piece in between):
        return False
    return sum(not piece.isspace() for piece in between) < FEWEST_WORDS_BETWEEN


def _written_lines(hunks: Sequence[Hunk]) -> set[str]:
    return {line for hunk in hunks for line in hunk.pieces if line.strip()}


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
