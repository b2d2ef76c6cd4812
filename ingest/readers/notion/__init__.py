"""Notion's two exports: Markdown with CSV, and HTML."""

from functools import partial

from ingest.documents import Format
from ingest.readers.notion.export import read_export
from ingest.readers.notion.workspace import is_export

FORMATS = [
    Format(
        name="notion-html",
        label="Notion HTML export",
        detect=partial(is_export, suffixes=("html",)),
        read=read_export,
    ),
    Format(
        name="notion-markdown",
        label="Notion Markdown and CSV export",
        detect=partial(is_export, suffixes=("md", "csv")),
        read=read_export,
    ),
]
