"""Tables: with bars where every cell is a line of text, else as HTML with Markdown in its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.html.tree import attribute, shown_children

_SECTIONS = ("thead", "tbody", "tfoot", "form")
_ALIGNMENT = re.compile(r"(?:^|text-align:\s*)(center|right)")
_BOLD = re.compile(r"\*\*[^*]+\*\*")
_MARKUP = re.compile(r"[\\`*~\[<&]")
_RULES = {"": "---", "center": ":-:", "right": "--:"}
_MAX_SPAN = 1000
# The renderer stops filling in short rows at 65,536 cells, so they are written out, within reason.
_MAX_PADDING = 100_000
_MAX_PADDING_PER_CELL = 10
_MAX_COLUMNS = 1000


@dataclass(frozen=True, kw_only=True)
class Cell:
    # None where it holds more than lines of text.
    line: str | None
    blocks: str = ""
    is_header: bool = False
    columns: int = 1
    rows: int = 1
    alignment: str = ""


@dataclass
class Grid:
    """A table's cell elements, and whatever stands in it outside a cell."""

    rows: list[list[Tag]] = field(default_factory=list)
    strays: list[PageElement] = field(default_factory=list)


def grid_of(table: Tag) -> Grid:
    grid = Grid([[]])
    _collect(table, grid)
    return Grid([row for row in grid.rows if row], grid.strays)


def _collect(parent: Tag, grid: Grid) -> None:
    for child in shown_children(parent):
        if not isinstance(child, Tag):
            grid.strays.append(child)
        elif child.name in ("td", "th"):
            grid.rows[-1].append(child)
        elif child.name == "tr":
            grid.rows.append([])
            _collect(child, grid)
            grid.rows.append([])
        elif child.name in _SECTIONS or (child.name != "table" and child.find(["tr", "td"])):
            _collect(child, grid)
        else:
            grid.strays.append(child)


def cell_of(tag: Tag, *, line: str | None, blocks: str) -> Cell:
    alignment = _ALIGNMENT.search(f"{attribute(tag, 'align')} {attribute(tag, 'style')}".lower())
    section = tag.parent and tag.parent.parent
    return Cell(
        line=line,
        blocks=blocks,
        is_header=tag.name == "th" or bool(section and section.name == "thead"),
        columns=_span(tag, "colspan"),
        rows=_span(tag, "rowspan"),
        alignment=alignment[1] if alignment else "",
    )


def table_markdown(rows: Sequence[Sequence[Cell]]) -> str:
    cells = [cell for row in rows for cell in row]
    if not any(cell.line or cell.blocks for cell in cells):
        return ""
    is_simple = all(cell.line is not None and cell.columns == cell.rows == 1 for cell in cells)
    if not is_simple or _is_unwieldy([len(row) for row in rows]):
        return _as_html(rows)
    has_header = all(c.is_header or not c.line or _BOLD.fullmatch(c.line) for c in rows[0])
    header = [cell.line or "" for cell in rows[0]] if has_header else []
    body = [[_line(cell) for cell in row] for row in rows[has_header:]]
    return bar_table(header, body, [cell.alignment for cell in rows[-1]])


def bar_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], alignments: Sequence[str] = ()
) -> str:
    """From cells that are Markdown already."""
    width = max(len(row) for row in [header, *rows])
    rules = [_RULES[alignment] for alignment in [*alignments, *[""] * width][:width]]
    lines = ([*row, *[""] * (width - len(row))] for row in [header, rules, *rows])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _is_unwieldy(widths: Sequence[int]) -> bool:
    """With bars, every row is as wide as the widest."""
    cells = sum(widths)
    padding = max(widths) * len(widths) - cells
    return max(widths) > _MAX_COLUMNS or padding > min(_MAX_PADDING, _MAX_PADDING_PER_CELL * cells)


def _line(cell: Cell) -> str:
    """A header that is not in the first row can only be bold."""
    line = cell.line or ""
    if not cell.is_header or not line or "**" in line or "<strong>" in line:
        return line
    return f"<strong>{line}</strong>" if "*" in line or line.endswith("\\") else f"**{line}**"


def _as_html(rows: Sequence[Sequence[Cell]]) -> str:
    """The blank lines make a cell's content Markdown, so it is highlighted, linked and searched."""
    lines = ["<table>"]
    for row in rows:
        lines.append("<tr>")
        for cell in row:
            name = "th" if cell.is_header else "td"
            spans = {"colspan": cell.columns, "rowspan": cell.rows}
            attributes = "".join(f' {key}="{count}"' for key, count in spans.items() if count > 1)
            is_plain = cell.line == cell.blocks and not _MARKUP.search(cell.blocks)
            content = cell.blocks if is_plain else f"\n\n{cell.blocks}\n\n"
            lines.append(f"<{name}{attributes}>{content}</{name}>")
        lines.append("</tr>")
    return "\n".join([*lines, "</table>"])


def _span(tag: Tag, name: str) -> int:
    found = re.match(r"\s*([0-9]{1,9})", attribute(tag, name))
    return min(max(int(found[1]), 1), _MAX_SPAN) if found else 1
