"""What readers take and give. Paths are relative to the source, NFC, with forward slashes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import IO, Any, Protocol

from kb.stamps import NO_STAMP
from kb.stamps import Stamp as Stamp
from kb.stamps import Version as Version


@dataclass(frozen=True)
class TextFile:
    """A decoded file, with LF line ends and no BOM."""

    path: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Remark:
    """A comment on a page, as Markdown."""

    key: str
    body: str
    stamp: Stamp = NO_STAMP
    # The key of the remark that this one answers.
    reply_to: str = ""


@dataclass(frozen=True)
class Document:
    """One page to be."""

    # Identifies the page within its source across imports: the path, "path#section", or the id
    # that the source gives it.
    key: str
    # Where its original is kept, and what its relative links start from. A format with many
    # pages in one file makes up a path for each.
    path: str
    kind: str
    title: str
    body: str
    description: str = ""
    status: str = "accepted"
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    # The markup that was converted. None where that is the text file at `path`.
    original: str | None = None
    # None lays the page out by the folders of `path`; "" puts it at the top.
    parent_key: str | None = None
    # Among its siblings. None keeps the order in which the reader gave them.
    position: int | None = None
    # What the source's own rules make of its links. From the target as written in `body` (a wiki
    # link's name without heading or label, or a Markdown link's decoded path) to the key of a
    # document or of evidence, or the path of a file. None says that the source has no such thing.
    targets: Mapping[str, str | None] = field(default_factory=dict)
    stamp: Stamp = NO_STAMP
    # Oldest first, without the present version.
    history: tuple[Version, ...] = ()
    remarks: tuple[Remark, ...] = ()
    # The source kept it from some of its readers.
    is_restricted: bool = False
    # What stands in `body` only as a placeholder, such as "macro: jira", once for each time.
    unconverted: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Text that can be cited and searched, but is no page: a source file, a thread."""

    key: str
    path: str
    text: str
    title: str = ""
    stamp: Stamp = NO_STAMP
    is_restricted: bool = False


@dataclass(frozen=True, kw_only=True)
class AttachedFile:
    """A file that is stored whether or not a page links to it."""

    path: str
    load: Callable[[], bytes]
    # The page that it belongs to, whose audience it shares.
    owner_key: str = ""
    # The source's own path for it, where `path` is made up.
    read_from: str = ""


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


Item = Document | Evidence | AttachedFile | Skipped


@dataclass(frozen=True)
class FileVersion:
    content: bytes
    stamp: Stamp


class Files(Protocol):
    """A source's files, unscrubbed. Archives inside it are already opened."""

    @property
    def name(self) -> str: ...

    @property
    def paths(self) -> Sequence[str]: ...

    def read(self, path: str) -> bytes:
        """Raises InvalidInput for this one file; the others stay readable."""

    def open(self, path: str) -> AbstractContextManager[IO[bytes]]:
        """For a file that may be too large to read at once. It need not be seekable."""

    def history(self, path: str) -> Iterable[FileVersion]:
        """Its commits, oldest first and the present one last. Empty unless the source is git."""


@dataclass(frozen=True, kw_only=True)
class Format:
    # The `format` of an import's report, such as "confluence-xml".
    name: str
    label: str
    # Judges by content, and reads little.
    detect: Callable[[Files], bool]
    # Yields as it goes, in any order. One bad page gives a `Skipped`, never an exception. The
    # pipeline scrubs whatever it gives.
    read: Callable[[Files], Iterator[Item]]
