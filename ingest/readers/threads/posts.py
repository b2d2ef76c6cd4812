"""A thread as text that a person can read and a claim can quote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from ingest.decoding import MAX_CHARACTERS
from ingest.documents import Evidence, Stamp
from ingest.readers.prose import MAX_TITLE, flattened, shorten

# The rest is room for what scrubbing adds.
_PART = MAX_CHARACTERS * 9 // 10


@dataclass(frozen=True)
class Post:
    author: str
    date: datetime | None
    text: str
    # Such as "closed this", for a post that is an event.
    action: str = ""

    @property
    def shown(self) -> str:
        when = f"{self.date.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if self.date else ""
        byline = ", ".join(filter(None, [f"{self.author} {self.action}".strip(), when]))
        return f"{byline}:\n{self.text.strip()}" if self.text.strip() else f"{byline}."


def thread_evidence(
    *,
    key: str,
    path: str,
    title: str,
    facts: Sequence[str],
    posts: Sequence[Post],
    is_restricted: bool = False,
) -> Iterator[Evidence]:
    """One item, unless the thread is too long for one. `path` has no suffix."""
    title = shorten(flattened(title), MAX_TITLE - 20)
    text = "\n\n".join(["\n".join([title, *facts]), *(post.shown for post in posts)]) + "\n"
    for number, start in enumerate(range(0, len(text), _PART), start=1):
        part = f" (part {number})" if start else ""
        yield Evidence(
            key=key + part,
            path=f"{path}{part}.txt",
            title=title + part,
            text=text[start : start + _PART],
            stamp=Stamp(author=posts[0].author, date=posts[0].date),
            is_restricted=is_restricted,
        )
