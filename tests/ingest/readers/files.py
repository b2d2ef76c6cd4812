"""Sources for the readers' tests: in memory, or a folder or file on disk."""

import io
from dataclasses import dataclass, field

from ingest.documents import Document, Skipped
from ingest.readers.formats import detect_format
from kb.errors import InvalidInput


@dataclass
class MemoryFiles:
    contents: dict
    name: str = "source"
    histories: dict = field(default_factory=dict)

    @property
    def paths(self):
        return sorted(self.contents)

    def read(self, path):
        if path not in self.contents:
            raise InvalidInput("The source has no such file.")
        content = self.contents[path]
        return content.encode() if isinstance(content, str) else content

    def open(self, path):
        return io.BytesIO(self.read(path))

    def history(self, path):
        return self.histories.get(path, [])


def files_at(path):
    found = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    root = path.parent if path.is_file() else path
    return MemoryFiles(
        {str(file.relative_to(root)): file.read_bytes() for file in found}, path.name
    )


def documents_in(items):
    return {item.title: item for item in items if isinstance(item, Document)}


def read_as(name, contents):
    """Everything that the source gives, once it is recognised as the format of this name."""
    files = MemoryFiles(contents)
    found = detect_format(files)
    assert found.name == name
    return list(found.read(files))


def skipped_in(items):
    return {item.path: item.reason for item in items if isinstance(item, Skipped)}
