"""A page's revisions, of which only so many are kept."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ingest.decoding import MAX_CHARACTERS
from ingest.documents import Skipped, Stamp, Version
from ingest.readers.placeholders import block_placeholder

MAX_REVISIONS = 5_000
MAX_HISTORY_CHARACTERS = 50_000_000


@dataclass(frozen=True)
class Revision:
    """A state of a page in the source's own markup."""

    text: str
    stamp: Stamp


class Revisions:
    """Takes revisions in any order of dates, and drops the oldest to stay within the limits."""

    def __init__(self, *, by_date: bool = True) -> None:
        self._by_date = by_date
        self._heap: list[tuple[float, int, Revision]] = []
        self._characters = 0
        self._time = self._newest_time = float("-inf")
        self.newest: Revision | None = None
        self.count = 0

    def add(self, revision: Revision) -> None:
        # One with no date follows the one before it.
        if self._by_date and revision.stamp.date:
            self._time = revision.stamp.date.timestamp()
        if self._time >= self._newest_time:
            self.newest, self._newest_time = revision, self._time
        heapq.heappush(self._heap, (self._time, self.count, revision))
        self.count += 1
        self._characters += len(revision.text)
        while len(self._heap) > MAX_REVISIONS or (
            self._characters > MAX_HISTORY_CHARACTERS and len(self._heap) > 1
        ):
            self._characters -= len(heapq.heappop(self._heap)[2].text)

    def oldest_first(self) -> list[Revision]:
        return [revision for _, _, revision in sorted(self._heap)]

    def dropped(self, path: str) -> Iterator[Skipped]:
        if dropped := self.count - len(self._heap):
            yield Skipped(
                path,
                f"Its oldest revisions ({dropped:,}) are past the limit of {MAX_REVISIONS:,} "
                f"revisions or {MAX_HISTORY_CHARACTERS:,} characters for one page's history.",
            )


def as_history(revisions: list[Revision], convert: Callable[[str], str]) -> tuple[Version, ...]:
    return tuple(Version(_body(old.text, convert), old.stamp) for old in revisions)


def _body(text: str, convert: Callable[[str], str]) -> str:
    try:
        return convert(text)
    except Exception:
        # An old revision, often a vandal's, must not cost the page.
        return block_placeholder("revision", text[: MAX_CHARACTERS // 4])
