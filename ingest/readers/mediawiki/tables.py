"""`{| … |}` as an HTML table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ingest.readers.mediawiki.preprocessor import parse_attributes

TABLE_START = re.compile(r"[\s:]*+\{\|")
_SPANS = re.compile(r"\s*(\d{1,3})")


@dataclass
class _Cell:
    tag: str
    attributes: str = ""
    lines: list[str] = field(default_factory=list)


def table_html(lines: list[str], start: int, blocks: Callable[[str], str]) -> tuple[str, int]:
    """The table that opens at `start`, and the line to go on from. Changes its closing line."""
    # Browsers move what is in no cell to before the table.
    stray = cell = _Cell("div")
    rows: list[list[_Cell]] = [[]]
    captions: list[_Cell] = []
    depth, end = 0, len(lines)
    for number in range(start + 1, len(lines)):
        line = lines[number].lstrip()
        if depth or TABLE_START.match(line):
            depth += bool(TABLE_START.match(line)) - line.startswith("|}")
            cell.lines.append(lines[number])
        elif line.startswith("|}"):
            lines[number], end = line[2:].lstrip(), number
            break
        elif line.startswith("|-"):
            rows.append([])
            cell = stray
        elif line.startswith("|+"):
            captions.append(cell := _cell("div", line[2:]))
        elif line.startswith(("|", "!")):
            tag, separator = ("th", r"!!|\|\|") if line[0] == "!" else ("td", r"\|\|")
            rows[-1] += [_cell(tag, written) for written in re.split(separator, line[1:])]
            cell = rows[-1][-1]
        else:
            cell.lines.append(lines[number])

    def html_of(cells: list[_Cell]) -> str:
        contents = (blocks("\n".join(cell.lines).strip()) for cell in cells)
        return "".join(
            f"<{cell.tag}{cell.attributes}>{content}</{cell.tag}>"
            for cell, content in zip(cells, contents, strict=True)
        )

    body = "".join(f"<tr>{html_of(row)}</tr>" for row in rows if row)
    return html_of([stray, *captions]) + (f"<table>{body}</table>" if body else ""), end


def kept_attributes(written: str) -> str:
    """Those that say something once colours and sizes are gone."""
    attributes = parse_attributes(written)
    return "".join(
        f' {name}="{number[1]}"'
        for name in ("colspan", "rowspan", "start")
        if (number := _SPANS.match(attributes.get(name, "")))
    )


def _cell(tag: str, written: str) -> _Cell:
    attributes, bar, content = written.partition("|")
    # MediaWiki drops whatever stands before a bar. Words that are no attributes are worth more.
    if not bar or "\x02" in attributes or ("=" not in attributes and len(attributes.split()) > 1):
        return _Cell(tag, lines=[_inline(written)])
    return _Cell(tag, kept_attributes(attributes), [_inline(content)])


def _inline(text: str) -> str:
    """What follows a cell's bar does not start a line, so `| #1` is no list."""
    text = text.strip()
    return f"&#{ord(text[0])};{text[1:]}" if text.startswith(tuple("*#:;=-{")) else text
