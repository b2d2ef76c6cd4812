"""Confluence: its XML and HTML exports, and one page in its storage format."""

import posixpath
from collections.abc import Iterator

from ingest.documents import Files, Format, Item
from ingest.readers.confluence.entities import entity_files
from ingest.readers.confluence.html_export import is_html_export, read_html_export
from ingest.readers.confluence.xml_export import read_storage_file, read_xml_export, storage_file


def _read_xml(files: Files) -> Iterator[Item]:
    paths = entity_files(files)
    for path in paths:
        # Ids are unique only within one site.
        yield from read_xml_export(files, path, f"{posixpath.dirname(path)}/" * (len(paths) > 1))


FORMATS = [
    Format(
        name="confluence-xml",
        label="Confluence XML export",
        detect=lambda files: bool(entity_files(files)),
        read=_read_xml,
    ),
    Format(
        name="confluence-html",
        label="Confluence HTML export",
        detect=is_html_export,
        read=read_html_export,
    ),
    Format(
        name="confluence-storage",
        label="Confluence page in storage format",
        detect=lambda files: bool(storage_file(files)),
        read=read_storage_file,
    ),
]
