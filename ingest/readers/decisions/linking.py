"""Relations between records, and the statuses that follow from them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from ingest.documents import Document
from ingest.readers.decisions.records import Record
from ingest.readers.decisions.relations import Mention
from ingest.readers.file_types import is_readable


def link_decisions(records: Sequence[Record]) -> dict[str, Document]:
    """Each record's document, by path."""
    finder = _Finder(records)
    documents = {record.document.path: record.document for record in records}
    links: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    superseded = set()
    for record in records:
        path = record.document.path
        for mention in record.mentions:
            other = finder.find(mention.target, path)
            if other == path:
                continue
            superseded.add(_superseded_path(mention, path, other, documents))
            if target := _link_target(mention, path, other):
                links[path][mention.relation, target] = None
    return {
        path: _finished(document, list(links[path]), is_superseded=path in superseded)
        for path, document in documents.items()
    }


class _Finder:
    def __init__(self, records: Sequence[Record]) -> None:
        self._paths = {record.document.path for record in records}
        self._by_name: dict[str | int, list[str]] = defaultdict(list)
        for record in records:
            path = record.document.path
            self._by_name[PurePosixPath(path).stem.casefold()].append(path)
            if record.number is not None:
                self._by_name[record.number].append(path)

    def find(self, target: str | int, source: str) -> str | None:
        if isinstance(target, int):
            return self._nearest(target, source)
        written = unquote(re.split("[#?]", target)[0])
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source), written))
        if path in self._paths:
            return path
        file = PurePosixPath(written.casefold())
        name = file.stem if is_readable(written) else file.name
        number = re.fullmatch(r"(?:adr\W?)?(\d{1,9})", written.casefold())
        return self._nearest(name, source) or (number and self._nearest(int(number[1]), source))

    def _nearest(self, name: str | int, source: str) -> str | None:
        """The one match in this record's folder, else in a folder beside it. Never a guess."""
        folder = PurePosixPath(source).parent
        matches = [PurePosixPath(path) for path in self._by_name.get(name, [])]
        near = [path for path in matches if path.parent == folder] or [
            path for path in matches if path.parent.parent == folder.parent
        ]
        return str(near[0]) if len(near) == 1 else None


def _link_target(mention: Mention, source: str, other: str | None) -> str:
    if other:
        return quote(posixpath.relpath(f"/{other}", f"/{posixpath.dirname(source)}"))
    # A declared link to a file that is not here is kept, to be reported as broken.
    written = str(mention.target)
    return written if mention.is_declared and is_readable(written) and ":" not in written else ""


def _superseded_path(
    mention: Mention, source: str, other: str | None, documents: dict[str, Document]
) -> str | None:
    if mention.is_partial or not mention.relation.startswith("supersede"):
        return None
    if other is None:
        return source if mention.relation == "superseded-by" and mention.is_declared else None
    old, new = (other, source) if mention.relation == "supersedes" else (source, other)
    # A successor that was itself replaced does not bring the old record back.
    return old if documents[new].status in {"accepted", "superseded"} else None


def _finished(document: Document, links: list[tuple[str, str]], *, is_superseded: bool) -> Document:
    if is_superseded and document.status in {"accepted", "candidate"}:
        document = replace(document, status="superseded")
    if not links:
        return document
    rows = [{"relation": relation, "target": target} for relation, target in links]
    return replace(document, fields=document.fields | {"links": rows})
