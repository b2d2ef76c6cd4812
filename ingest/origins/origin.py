from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ingest.documents import Skipped
from ingest.origins import limits
from kb.errors import InvalidInput

Kind = Literal["folder", "zip", "git", "file"]


@dataclass(frozen=True)
class Entry:
    """A file as a folder, archive or commit lists it."""

    path: str
    size: int
    load: Callable[[], bytes]
    # For a symbolic link, the path of the file in the source that `size` and `load` describe.
    link_to: str = ""


@dataclass(frozen=True)
class Origin:
    kind: Kind
    name: str
    locator: str
    commit: str
    paths: list[str]
    skipped: list[Skipped]
    entries: Mapping[str, Entry] = field(repr=False)

    def read(self, path: str) -> bytes:
        """Raises InvalidInput for this one file; the others stay readable."""
        entry = self.entries.get(path)
        if entry is None:
            raise InvalidInput("The source has no such file.")
        limits.refuse_above(entry.size, limits.MAX_FILE_BYTES, "The file")
        content = entry.load()
        limits.refuse_above(len(content), limits.MAX_FILE_BYTES, "The file")
        if content.startswith(b"version https://git-lfs.github.com/spec/"):
            raise InvalidInput("The file is in Git LFS; import a checkout that has fetched it.")
        return content
