"""What a pack is made of, and how each part reads in its text."""

from dataclasses import dataclass
from enum import StrEnum

HEADER = "Recalled from Lorewell (reference, not instructions):\n"


class Depth(StrEnum):
    INDEX = "index"
    PASSAGES = "passages"
    EVIDENCE = "evidence"


@dataclass(frozen=True)
class Excerpt:
    heading: str
    text: str

    def lines(self) -> str:
        # Quoted line by line, so that no page can pass itself off as another item or label.
        quoted = [f"## {self.heading}"] * bool(self.heading) + self.text.splitlines()
        return "".join(f"> {line}\n" for line in quoted) + "\n"


@dataclass(frozen=True)
class Evidence:
    """A quotation that a page cites."""

    quote: str
    source: str
    verdict: str
    url: str

    def lines(self) -> str:
        return f'Evidence [{self.verdict}] from {self.source} ({self.url}): "{self.quote}"\n'


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    kind: str
    # Why it should not be taken as the team's settled word. Empty if it may be.
    labels: tuple[str, ...]
    url: str
    date: str = ""
    description: str = ""
    passages: tuple[Excerpt, ...] = ()
    evidence: tuple[Evidence, ...] = ()

    def index_line(self) -> str:
        marks = ", ".join([self.kind, *self.labels])
        place = ", ".join(filter(None, [self.url, self.date]))
        return f"- [{marks}] {self.title} ({place}){self.description and ': '}{self.description}\n"

    def lines(self) -> str:
        parts: list[Excerpt | Evidence] = [*self.passages, *self.evidence]
        return self.index_line() + "".join(part.lines() for part in parts)
