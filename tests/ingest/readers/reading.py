"""Reading a source in memory, in whatever format it is detected to be."""

from dataclasses import dataclass

from ingest.documents import Document, Evidence, Skipped
from ingest.readers.formats import detect_format
from tests.ingest.readers.files import MemoryFiles


@dataclass
class Result:
    format: str
    items: list
    # These three are by path.
    pages: dict
    evidence: dict
    skipped: dict


def read_source(contents, **options):
    files = contents if isinstance(contents, MemoryFiles) else MemoryFiles(contents, **options)
    found = detect_format(files)
    items = list(found.read(files))
    return Result(
        found.name,
        items,
        {item.path: item for item in items if isinstance(item, Document)},
        {item.path: item for item in items if isinstance(item, Evidence)},
        {item.path: item.reason for item in items if isinstance(item, Skipped)},
    )
