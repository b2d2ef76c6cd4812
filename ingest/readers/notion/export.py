"""An export's pages and databases, parents first."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ingest.decoding import decode_mixed, decode_text
from ingest.documents import Document, Files, Item, Skipped
from ingest.readers.html import html_to_markdown
from ingest.readers.html.sources import Findings, decode_html, description_of
from ingest.readers.notion.databases import RowPage, join_rows, with_title_first
from ingest.readers.notion.html_pages import read_html_page
from ingest.readers.notion.markdown_pages import convert_markdown, split_title
from ingest.readers.notion.properties import (
    link_markdown,
    properties_table,
    split_properties,
    tags_in,
    value_markdown,
)
from ingest.readers.notion.workspace import Entry, Workspace
from ingest.readers.spreadsheets import (
    Row,
    cell_markdown,
    decode_table,
    describe_columns,
    read_rows,
    with_table,
)
from ingest.readers.texts import or_skipped
from kb.errors import InvalidInput

_LISTED_ID = re.compile(r'id="id::([0-9a-f-]{36})"')
_ONE_VIEW = "One view of a database. The database is a page, made from the file with all its rows."


def read_export(files: Files) -> Iterator[Item]:
    workspace = Workspace(files.paths)
    reader = _Reader(files, workspace)
    if workspace.sitemap:
        yield Skipped(
            workspace.sitemap, "The export's table of contents. It gave the pages' order."
        )
    yield from (Skipped(path, "The export has this page twice.") for path in workspace.repeats)
    for entry in sorted(workspace.entries.values(), key=lambda one: len(one.folder)):
        yield from (Skipped(path, _ONE_VIEW) for path in entry.tables[1:])
        items = or_skipped(entry.path, "a Notion page", partial(reader.items, entry))
        yield from [items] if isinstance(items, Skipped) else items


class _Reader:
    def __init__(self, files: Files, workspace: Workspace) -> None:
        self._files, self._workspace = files, workspace
        # By the database's key.
        self._columns: dict[str, Row] = {}
        self._positions: dict[str, int] = {}
        with suppress(InvalidInput):
            sitemap = files.read(workspace.sitemap) if workspace.sitemap else b""
            for listed in _LISTED_ID.findall(decode_mixed(sitemap)):
                self._place(listed.replace("-", ""))

    def items(self, entry: Entry) -> list[Item]:
        findings = Findings()
        document = replace(
            self._page(entry, findings),
            parent_key=entry.parent_key,
            position=self._positions.get(entry.key),
            targets=findings.targets,
            unconverted=tuple(findings.unconverted),
        )
        items = self._database(entry, document, findings) if entry.tables else [document]
        # Without a table of contents, pages are in the order in which their parent links to them.
        own = {child.key for child in self._workspace.children.get(entry.key, ())}
        for key in filter(None, findings.targets.values()):
            if key in own:
                self._place(key)
        return list(items)

    def _place(self, key: str) -> None:
        self._positions.setdefault(key, len(self._positions))

    def _page(self, entry: Entry, findings: Findings) -> Document:
        blank = Document(entry.key, entry.path, "note", entry.name.strip() or "Untitled", "")
        if not entry.page:
            return blank if entry.tables else replace(blank, kind="index", fields={"folder": True})
        address_of = partial(self._workspace.address_of, page=entry.page, findings=findings)
        if entry.page.lower().endswith(".html"):
            original = decode_html(self._files.read(entry.page))
            page = read_html_page(original, without_rows=bool(entry.tables))
            title, properties = page.title, page.properties
            body = html_to_markdown(
                page.content, address_of=address_of, unconverted=findings.unconverted
            )
            description = page.description or description_of(body)
        else:
            original = decode_text(self._files.read(entry.page))
            title, rest = split_title(original)
            properties, rest = split_properties(rest, self._columns.get(entry.parent_key, ()))
            table = properties_table(properties, partial(self._value, entry.page, findings))
            text = convert_markdown(rest, address_of)
            body, description = "\n".join(filter(None, [table, text])), description_of(text)
        return replace(
            blank,
            title=title or blank.title,
            body=body,
            description=description,
            tags=tags_in(properties),
            original=original,
        )

    def _value(self, path: str, findings: Findings, value: str) -> str:
        address_of = partial(self._workspace.address_of, page=path, findings=findings)
        return value_markdown(value, address_of, lambda a: bool(self._workspace.target_of(path, a)))

    def _database(self, entry: Entry, document: Document, findings: Findings) -> list[Item]:
        path = entry.tables[0]
        try:
            text = decode_table(self._files.read(path))
            header, *rows = read_rows(text)
        except InvalidInput as error:
            # Its row pages still need their parent.
            return [document, Skipped(path, f"The database has no table. {error}")]
        self._columns[entry.key] = header
        children = self._workspace.children.get(entry.key, [])
        ordered = sorted(children, key=lambda child: self._positions.get(child.key, 0))
        pages = [self._row_page(child, header) for child in ordered if child.page]
        header, *rows = with_title_first([header, *rows], pages)
        table = []
        for row, page in join_rows(header, rows, pages):
            cells = [self._value(path, findings, value) for value in row]
            if page:
                name = posixpath.basename(self._workspace.entries[page.key].path)
                cells[0] = link_markdown(row[0] or "Untitled", findings.address(name, page.key))
            table.append(cells)
        described = replace(
            document,
            path=path,
            description=document.description or describe_columns(header),
            original=text,
        )
        return list(with_table(described, [cell_markdown(name) for name in header], table))

    def _row_page(self, entry: Entry, header: Row) -> RowPage:
        """A page that cannot be read is reported when its own turn comes."""
        with suppress(InvalidInput):
            content = self._files.read(entry.page)
            if entry.page.lower().endswith(".html"):
                page = read_html_page(decode_html(content))
                return RowPage(entry.key, page.title, page.properties)
            title, rest = split_title(decode_text(content))
            return RowPage(entry.key, title or entry.name, split_properties(rest, header)[0])
        return RowPage(entry.key, entry.name, {})
