"""Files in, documents out, with no database, network or clock."""

from ingest.readers.file_types import is_readable
from ingest.readers.reading import read_documents

__all__ = ["is_readable", "read_documents"]
