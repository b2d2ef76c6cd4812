"""One page's DokuWiki markup to Markdown."""

import re
from dataclasses import dataclass
from itertools import groupby

from ingest.readers.dokuwiki.ids import section_id
from ingest.readers.dokuwiki.links import Links
from ingest.readers.dokuwiki.spans import HEADING, Spans, heading_text
from ingest.readers.wikimarkup.draft import BLOCK, without_controls
from ingest.readers.wikimarkup.emphasis import Emphasis
from ingest.readers.wikimarkup.lists import indented_lists, nested_lists

_HEADING = re.compile(HEADING, re.MULTILINE)
_TITLE = re.compile(rf"(?>\s*?~~NO(?:TOC|CACHE)~~)*+\s*?{HEADING}", re.MULTILINE)
_EMPHASIS = Emphasis({"**": "b", "//": "i", "__": "u", "''": "code"})
_FOOTNOTE = re.compile(r"\(\(((?>[^()\n]++|\n(?!\n)|\((?!\()|\)(?!\)(?!\))))++)\)\)")
_LINE_BREAK = re.compile(r"\\\\(?=\s|$)")
_ITEM = re.compile(r"((?:  |\t)[ \t]*)([*-])(.*)")
_QUOTATION = re.compile(r"((?:&gt;)+)(.*)")
_CELL = re.compile(r"([|^])([^|^]*)")
_KINDS = {
    "list": _ITEM,
    "table": re.compile(r"[|^]"),
    "quotation": _QUOTATION,
    "rule": re.compile(r"\s*-{4,}\s*$"),
    "blank": re.compile(r"\s*$"),
    "html": re.compile(f".*{BLOCK}"),
}


@dataclass
class _Cell:
    tag: str
    content: str
    columns: int = 1
    rows: int = 1


def split_title(text: str) -> tuple[str, str]:
    """The heading that opens a page, if one does, and the rest."""
    title = _TITLE.match(text)
    return (heading_text(title), text[title.end() :]) if title else ("", text)


def sections_of(text: str) -> dict[str, str]:
    return {section_id(heading): heading for heading in map(heading_text, _HEADING.finditer(text))}


def convert(text: str, links: Links) -> str:
    draft = links.draft
    held = Spans(without_controls(text), links).held()
    held = _FOOTNOTE.sub(lambda note: draft.footnote(_inline(note[1])), held)
    return draft.markdown(_blocks(held))


def _inline(text: str) -> str:
    return _LINE_BREAK.sub("<br>", _EMPHASIS.html(text))


def _kind(line: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if pattern.match(line)), "paragraph")


def _blocks(text: str) -> str:
    html = []
    for kind, grouped in groupby(text.split("\n"), _kind):
        lines = list(grouped)
        if kind == "list":
            items = filter(None, map(_ITEM.match, lines))
            html.append(
                indented_lists(
                    (
                        len(item[1].replace("\t", "  ")) // 2,
                        item[2].replace("-", "#"),
                        _inline(item[3]),
                    )
                    for item in items
                )
            )
        elif kind == "quotation":
            quoted = filter(None, map(_QUOTATION.match, lines))
            html.append(nested_lists((":" * q[1].count(";"), _inline(q[2])) for q in quoted))
        elif kind == "table":
            html.append(_table(lines))
        elif kind == "rule":
            html.append("<hr>")
        elif kind != "blank":
            run = _inline("\n".join(lines))
            html.append(f"{run}\n" if kind == "html" else f"<p>{run}</p>")
    return "".join(html)


def _table(lines: list[str]) -> str:
    rows: list[list[_Cell]] = []
    above: list[_Cell] = []
    for line in lines:
        written = _CELL.findall(line.rstrip())
        row: list[_Cell] = []
        # The cell that covers each column of this row.
        covering: list[_Cell] = []
        for column, (sign, content) in enumerate(written if written[-1][1] else written[:-1]):
            if not content and covering:
                covering[-1].columns += bool(row) and covering[-1] is row[-1]
                covering.append(covering[-1])
            elif content.strip() == ":::" and column < len(above):
                above[column].rows += not covering or covering[-1] is not above[column]
                covering.append(above[column])
            else:
                row.append(_Cell("th" if sign == "^" else "td", _inline(content)))
                covering.append(row[-1])
        rows.append(row)
        above = covering
    return "<table>" + "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows) + "</table>"


def _cell(cell: _Cell) -> str:
    spans = f'colspan="{cell.columns}" rowspan="{cell.rows}"'
    return f"<{cell.tag} {spans}>{cell.content}</{cell.tag}>"
