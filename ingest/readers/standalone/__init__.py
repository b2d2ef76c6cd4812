"""Files that are each a page: HTML, DOCX, PDF, CSV and text."""

from collections.abc import Iterator
from functools import partial

from ingest.documents import Files, Format, Item, Skipped
from ingest.readers.file_types import is_readable
from ingest.readers.ordering import in_reading_order
from ingest.readers.standalone.kinds import LABELS, is_standalone, kind_of
from ingest.readers.standalone.texts import read_csv, read_text
from ingest.readers.standalone.web_pages import read_web_page
from ingest.readers.texts import or_skipped

__all__ = ["FORMATS", "is_standalone", "read_standalone"]


def read_standalone(files: Files, path: str) -> Iterator[Item]:
    """One file's page, keyed by its path, with its pictures; or the reason it has none."""
    kind = kind_of(files, path) or "text"
    items = or_skipped(path, LABELS[kind], lambda: list(_read(kind, files, path)))
    yield from [items] if isinstance(items, Skipped) else items


def _read(kind: str, files: Files, path: str) -> Iterator[Item]:
    # These two libraries are slow to load, and most processes never need them.
    if kind == "pdf":
        from ingest.readers.standalone.pdf import read_pdf

        return read_pdf(files, path)
    if kind == "docx":
        from ingest.readers.standalone.word import read_docx

        return read_docx(files, path)
    return {"html": read_web_page, "csv": read_csv, "text": read_text}[kind](files, path)


def _read_all(files: Files) -> Iterator[Item]:
    for path in in_reading_order(_readable(files), {}):
        yield from read_standalone(files, path)


def _readable(files: Files) -> list[str]:
    """A file on its own is judged by its content, whatever its name."""
    if any(map(is_readable, files.paths)):
        # Beside Markdown, these files are what its pages link to.
        return []
    is_alone = len(files.paths) == 1
    return [p for p in files.paths if is_standalone(p) or (is_alone and kind_of(files, p))]


def _holds_only(kind: str, files: Files) -> bool:
    paths = _readable(files)
    return bool(paths) and all(kind_of(files, path) == kind for path in paths)


FORMATS = [
    *(
        Format(name=kind, label=label, detect=partial(_holds_only, kind), read=_read_all)
        for kind, label in LABELS.items()
    ),
    Format(name="files", label="Documents", detect=lambda f: bool(_readable(f)), read=_read_all),
]
