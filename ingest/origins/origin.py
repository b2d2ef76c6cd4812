import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Literal

from ingest.documents import FileVersion, Skipped
from ingest.origins import limits
from kb.errors import InvalidInput

Kind = Literal["folder", "zip", "tar", "git", "file", "web"]
# From a file's path and present content to its versions.
History = Callable[[str, bytes], Iterable[FileVersion]]


@dataclass(frozen=True, slots=True)
class Entry:
    """A file as a folder, archive or commit lists it."""

    path: str
    size: int
    load: Callable[[], bytes]
    # For a symbolic link, the path of the file in the source that `size` and `load` describe.
    link_to: str = ""
    stream: Callable[[], IO[bytes]] | None = None
    # An archive whose members are listed too.
    is_opened: bool = False

    def open(self) -> IO[bytes]:
        if self.stream:
            return self.stream()
        limits.refuse_above(self.size, limits.MAX_FILE_BYTES, "The file")
        return io.BytesIO(self.load())


Listing = list[Entry | Skipped]


def streamed_entry(
    path: str, size: int, stream: Callable[[], IO[bytes]], link_to: str = ""
) -> Entry:
    return Entry(path, size, partial(_read, stream), link_to, stream)


def _read(stream: Callable[[], IO[bytes]]) -> bytes:
    # The file may have grown since it was listed.
    content = bytearray()
    with stream() as opened:
        while len(content) <= limits.MAX_FILE_BYTES and (chunk := opened.read(65_536)):
            content += chunk
    return bytes(content)


@dataclass(frozen=True)
class Origin:
    """A source's files, as `ingest.documents.Files` describes them."""

    kind: Kind
    name: str
    locator: str
    commit: str
    paths: list[str]
    skipped: list[Skipped]
    entries: Mapping[str, Entry] = field(repr=False)
    versions: History | None = field(default=None, repr=False)

    def read(self, path: str) -> bytes:
        """Raises InvalidInput for this one file; the others stay readable."""
        entry = self._entry(path)
        limits.refuse_above(entry.size, limits.MAX_FILE_BYTES, "The file")
        content = entry.load()
        limits.refuse_above(len(content), limits.MAX_FILE_BYTES, "The file")
        if content.startswith(b"version https://git-lfs.github.com/spec/"):
            raise InvalidInput("The file is in Git LFS; import a checkout that has fetched it.")
        return content

    def open(self, path: str) -> IO[bytes]:
        return self._entry(path).open()

    def history(self, path: str) -> Iterable[FileVersion]:
        return self.versions(path, self.read(path)) if self.versions else ()

    def _entry(self, path: str) -> Entry:
        if path not in self.entries:
            raise InvalidInput("The source has no such file.")
        return self.entries[path]
