"""What `lorewell export` wrote, perhaps since edited in another tool."""

from ingest.documents import Format
from ingest.readers.exported.reading import read_export
from kb.exporting import manifest

FORMATS = [
    Format(
        name="lorewell",
        label="Lorewell export",
        detect=lambda files: manifest.NAME in files.paths,
        read=read_export,
    )
]
