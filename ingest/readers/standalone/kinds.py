"""Which kind of document a file is. Its content outranks its name."""

import re
from pathlib import PurePosixPath

from ingest.documents import Files
from ingest.readers.html.sources import opening_of

LABELS = {"html": "HTML", "docx": "DOCX", "pdf": "PDF", "csv": "CSV", "text": "Plain text"}
_SUFFIXES = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".txt", ".text"], "text"),
    ".docx": "docx",
    ".pdf": "pdf",
}
_HTML = re.compile(r"[^<\w]{0,20}.{0,2}(?:<[?!][^<]*)*?<(?:!doctype html|html|base)\b", re.I)


def is_standalone(path: str) -> bool:
    """By name alone. Word keeps a lock file, "~$name.docx", beside an open document."""
    file = PurePosixPath(path.lower())
    return file.suffix in _SUFFIXES and not file.name.startswith("~$")


def kind_of(files: Files, path: str) -> str:
    """Empty for any other file."""
    opening, suffix = opening_of(files, path), PurePosixPath(path.lower()).suffix
    if opening.lstrip().startswith("%PDF-"):
        return "pdf"
    if opening.startswith("PK\x03\x04") and "word/" in opening:
        return "docx"
    if _HTML.match(opening):
        return "html"
    return "text" if suffix in ("", ".log") else _SUFFIXES.get(suffix, "")
