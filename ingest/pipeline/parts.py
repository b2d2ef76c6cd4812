"""A source once it has been read: its open part and its restricted one. No database."""

import hashlib
from dataclasses import dataclass, field

from ingest.documents import AttachedFile, Document, Evidence, Format, Skipped
from ingest.origins import Origin
from ingest.pipeline.cleaning import Cleaner
from ingest.pipeline.spool import Spooled
from kb.scrubbing.scrubber import BUILT_IN, Scrubber


@dataclass(frozen=True, slots=True)
class Text:
    """A snapshot to be: a page's original, or evidence."""

    path: str
    sha256: str
    content: Spooled[Evidence]


@dataclass(frozen=True, slots=True)
class Page:
    """As much of a document as it takes to lay out the tree and to recognise it."""

    key: str
    path: str
    kind: str
    title: str
    parent_key: str | None = None
    position: int | None = None
    is_folder: bool = False
    # Empty for a blank body.
    body_digest: str = ""
    is_converted: bool = False
    original: Text | None = None
    # None for a folder that only the layout made.
    document: Spooled[Document] | None = None

    @property
    def size(self) -> int:
        return self.document.size if self.document else 0

    def load(self) -> Document:
        if self.document:
            return self.document.load()
        return Document(
            key=self.key,
            path=self.path,
            kind=self.kind,
            title=self.title,
            body="",
            fields={"folder": True},
        )


@dataclass
class Part:
    """What goes to one space. Keys are the reader's own, and so not scrubbed."""

    scrubber: Scrubber = BUILT_IN
    pages: dict[str, Page] = field(default_factory=dict)
    evidence: dict[str, Text] = field(default_factory=dict)
    files: dict[str, AttachedFile] = field(default_factory=dict)
    # Originals and evidence, by the path of their snapshot.
    texts: dict[str, Text] = field(default_factory=dict)
    # The source's own paths of its pages, evidence and renamed files, to their keys.
    keys_by_path: dict[str, str] = field(default_factory=dict)
    # Data files that the reader took its items from. Only the open part lists them.
    containers: set[str] = field(default_factory=set)
    skipped: list[Skipped] = field(default_factory=list)
    # How many were scrubbed, by path.
    secrets: dict[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.pages or self.evidence)

    def holds(self, name: str) -> bool:
        """By key or by path."""
        return any(
            name in one for one in (self.pages, self.evidence, self.files, self.keys_by_path)
        )

    def skip(self, path: str, reason: str) -> None:
        cleaner = Cleaner(self.scrubber)
        self.skipped.append(Skipped(cleaner.text(path), cleaner.text(reason)))

    def unreadable(self, origin: Origin) -> set[str]:
        """Files that are there but gave nothing this time. They have not been removed."""
        refused = {one.path for one in origin.skipped}
        skipped = {one.path for one in self.skipped} - self.texts.keys()
        return {path for path in skipped if path in origin.entries or path in refused}

    def count_secrets(self, path: str, secrets: int) -> None:
        if secrets:
            self.secrets[path] = max(secrets, self.secrets.get(path, 0))


@dataclass(frozen=True)
class Reading:
    origin: Origin
    format: Format
    open: Part = field(default_factory=Part)
    restricted: Part = field(default_factory=Part)


def body_digest(body: str) -> str:
    """PostgreSQL's `md5`, so that stored bodies can be compared without fetching them."""
    return hashlib.md5(body.encode(), usedforsecurity=False).hexdigest() if body.strip() else ""
