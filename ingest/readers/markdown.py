"""Any source with Markdown in it that no other format claims."""

from ingest.documents import Format
from ingest.readers.file_types import is_readable
from ingest.readers.repositories.reading import read_repository

FORMATS = [
    Format(
        name="markdown",
        label="Markdown",
        detect=lambda files: any(map(is_readable, files.paths)),
        read=read_repository,
    )
]
