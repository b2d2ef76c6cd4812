"""Walks an HTML tree and writes its blocks.

markdownify is not used: it drops merged cells and blocks in cells, and writes emphasis that
CommonMark reads as stars (`**Note:**text`).
"""

import html
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import groupby

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.html.anchors import HEADINGS, Anchors
from ingest.readers.html.code import preformatted
from ingest.readers.html.embeds import EMBEDS, embed_runs, formula
from ingest.readers.html.inline import Mark, Run, image, markdown_line, paragraph
from ingest.readers.html.lists import Item, list_markdown, list_start, take_checkbox
from ingest.readers.html.tables import Cell, cell_of, grid_of, table_markdown
from ingest.readers.html.tree import (
    TOO_DEEP,
    Verbatim,
    VerbatimBlock,
    attribute,
    child_tags,
    parse_html,
    shown_children,
)
from ingest.readers.writing import callout, code_block, quoted
from kb.errors import InvalidInput
from kb.markup.plain import escape_markdown

# Not the head: without a <body> tag, libxml2 leaves the elements that are new in HTML5 there.
_UNSEEN = frozenset({"script", "style", "template", "title", "meta", "link", "colgroup"})
_CONTAINERS = frozenset(
    "address article aside body caption center dd div dl dt fieldset figcaption figure footer form "  # noqa: SIM905
    "header hgroup legend li main nav option p section summary td th tr".split()
)
_MARKS = {
    **dict.fromkeys(["b", "strong"], "strong"),
    **dict.fromkeys(["i", "em", "cite", "dfn", "var"], "em"),
    **dict.fromkeys(["s", "del", "strike"], "del"),
    **dict.fromkeys(["code", "tt", "samp"], "code"),
    **{name: name for name in ("u", "ins", "sub", "sup", "mark", "kbd")},
}
_STYLES = {
    "strong": re.compile(r"font-weight:\s*(?:bold|[6-9]00)"),
    "em": re.compile(r"font-style:\s*italic"),
    "del": re.compile(r"text-decoration[\w-]*:[^;]*line-through"),
}
# Google Docs wraps a whole document in a <b> that is not bold.
_NOT_BOLD = re.compile(r"font-weight:\s*(?:normal|400)")
_SCRIPT_ADDRESS = re.compile(r"(?:javascript|vbscript):|#?$", re.IGNORECASE)
_CODE = Mark("code")
_BOLD = Mark("strong")

Marks = tuple[Mark, ...]


def html_to_markdown(
    markup: str | Tag,
    *,
    address_of: Callable[[str], str] = str,
    unconverted: list[str] | None = None,
    anchors: Collection[str] = (),
) -> str:
    """Markdown that shows the same text. Raises InvalidInput if the markup nests too deep.

    `address_of` rewrites the address of each link and image; "" leaves only its label.
    `unconverted` gains the label of each placeholder. `anchors` are ids that other pages link to.
    """
    root = parse_html(markup) if isinstance(markup, str) else markup
    labels = [] if unconverted is None else unconverted
    try:
        flow = _Writer(address_of, labels, Anchors(root, anchors)).flow(shown_children(root), ())
    except RecursionError:
        raise InvalidInput(TOO_DEEP) from None
    return f"{body}\n" if (body := flow.markdown()) else ""


@dataclass
class _Flow:
    """Finished blocks of Markdown, and paragraphs, which their container has yet to write."""

    parts: list[str | list[Run]] = field(default_factory=list)

    def add(self, run: Run) -> None:
        if not self.parts or isinstance(self.parts[-1], str):
            self.parts.append([])
        last = self.parts[-1]
        assert isinstance(last, list)
        last.append(run)

    def add_block(self, markdown: str = "") -> None:
        """Without one, it only ends the paragraph."""
        if markdown or (self.parts and isinstance(self.parts[-1], list)):
            self.parts.append(markdown)

    def blocks(self) -> list[str]:
        return list(filter(None, (p if isinstance(p, str) else paragraph(p) for p in self.parts)))

    def markdown(self) -> str:
        return "\n\n".join(self.blocks())

    def finished_blocks(self) -> list[str]:
        return [part for part in self.parts if part and isinstance(part, str)]

    def runs(self) -> list[Run]:
        return [run for p in self.parts if isinstance(p, list) for run in [*p, Run("break")]]

    def last_block(self) -> str:
        for part in reversed(self.parts):
            if isinstance(part, str) and part:
                return part
            if isinstance(part, list) and not all(run.is_blank for run in part):
                break
        return ""


@dataclass(frozen=True)
class _Writer:
    address_of: Callable[[str], str]
    unconverted: list[str]
    anchors: Anchors

    def flow(self, nodes: Iterable[PageElement], marks: Marks) -> _Flow:
        flow = _Flow()
        for node in nodes:
            self._write(node, marks, flow)
        return flow

    def _write(self, node: PageElement, marks: Marks, flow: _Flow) -> None:
        if not isinstance(node, Tag):
            _write_text(node, marks, flow)
        # KaTeX writes each formula twice, once for the eye and once with its source.
        elif node.name not in _UNSEEN and "katex-html" not in node.attrs.get("class", ()):
            is_container = node.name in _CONTAINERS
            if is_container:
                flow.add_block()
            if anchor := self.anchors.needed_at(node):
                flow.add(Run("markdown", anchor))
            if (block := self._block(node, marks, flow)) is not None:
                flow.add_block(block)
            elif not self._write_leaf(node, marks, flow):
                inner = self._marks_inside(node, marks)
                for child in shown_children(node):
                    self._write(child, inner, flow)
            if is_container:
                flow.add_block()

    def _block(self, tag: Tag, marks: Marks, flow: _Flow) -> str | None:
        match tag.name:
            case name if name in HEADINGS:
                return self._heading(tag, marks)
            case "pre" | "xmp" | "listing" | "textarea":
                pictures = self.flow(tag.find_all("img"), ()).markdown()
                return _joined(preformatted(tag), pictures)
            case "ul" | "ol" | "menu" | "dir":
                return self._list(tag, marks, follows=flow.last_block())
            case "blockquote":
                return _quotation(tag, self.flow(shown_children(tag), marks).markdown())
            case "table":
                return self._table(tag, marks)
            case "details":
                return self._details(tag, marks)
            case "math" if attribute(tag, "display") == "block" and (source := formula(tag)):
                return code_block(source, "latex")
            case "hr":
                return "***"
        return None

    def _write_leaf(self, tag: Tag, marks: Marks, flow: _Flow) -> bool:
        shown = tuple(mark for mark in marks if mark != _CODE)
        if tag.name == "br":
            flow.add(Run("break"))
        elif tag.name == "img":
            written = attribute(tag, "data-src") or attribute(tag, "src")
            label = attribute(tag, "alt") or attribute(tag, "title")
            address = self._address(written)
            picture = Run("markdown", image(label, address), shown)
            flow.add(picture if address else Run("text", label, shown))
        elif tag.name in EMBEDS:
            for embedded in embed_runs(tag, self._address, self.unconverted):
                flow.add(embedded)
        else:
            return False
        return True

    def _address(self, written: str) -> str:
        address = re.sub(r"[\t\n\r]", "", written).strip()
        if _SCRIPT_ADDRESS.match(address):
            return ""
        if address.startswith("#"):
            return f"#{self.anchors.fragment(address[1:])}"
        return self.address_of(address)

    def _marks_inside(self, tag: Tag, marks: Marks) -> Marks:
        if tag.name == "a":
            address = self._address(attribute(tag, "href"))
            return (*(m for m in marks if m.name != "a"), Mark("a", address)) if address else marks
        names = ["strong"] if tag.name == "dt" else [_MARKS[tag.name]] if tag.name in _MARKS else []
        if style := attribute(tag, "style").lower():
            names += [name for name, pattern in _STYLES.items() if pattern.search(style)]
            names = [name for name in names if name != "strong" or not _NOT_BOLD.search(style)]
        return tuple(dict.fromkeys([*marks, *map(Mark, names)])) if names else marks

    def _heading(self, tag: Tag, marks: Marks) -> str:
        flow = self.flow(shown_children(tag), marks)
        runs = [Run(r.kind, r.text, tuple(m for m in r.marks if m != _BOLD)) for r in flow.runs()]
        line = re.sub(r"(?<!\S)(?=#+$)", r"\\", markdown_line(runs))
        return _joined(line and f"{'#' * int(tag.name[1])} {line}", *flow.finished_blocks())

    def _list(self, tag: Tag, marks: Marks, *, follows: str) -> str:
        items: list[Item] = []
        for is_item, group in groupby(shown_children(tag), _is_list_item):
            if is_item:
                for child in group:
                    state = take_checkbox(child)
                    items.append(Item(self.flow([child], marks).blocks(), state))
            # Editors put a nested list beside its item as often as inside it.
            elif blocks := self.flow(group, marks).blocks():
                if not items:
                    items.append(Item([]))
                items[-1].blocks.extend(blocks)
        return list_markdown(items, start=list_start(tag), follows=follows)

    def _table(self, tag: Tag, marks: Marks) -> str:
        grid = grid_of(tag)
        above = self.flow(grid.strays, marks).markdown()
        rows = [[self._cell(cell, marks) for cell in row] for row in grid.rows]
        if attribute(tag, "role") == "presentation" or sum(map(len, rows)) == 1:
            return _joined(above, *(cell.blocks for row in rows for cell in row))
        return _joined(above, table_markdown(rows))

    def _cell(self, tag: Tag, marks: Marks) -> Cell:
        flow = self.flow([tag], marks)
        line = None if flow.finished_blocks() else markdown_line(flow.runs(), in_cell=True)
        return cell_of(tag, line=line, blocks=flow.markdown())

    def _details(self, tag: Tag, marks: Marks) -> str:
        summary = next(iter(child_tags(tag, "summary")), None)
        rest = (child for child in shown_children(tag) if child is not summary)
        heading = self.flow([summary] if summary else [], marks)
        label = _summary(heading)
        body = self.flow(rest, marks).markdown()
        return _joined(f"<details>\n<summary>{label or 'Details'}</summary>", body, "</details>")


def _write_text(node: PageElement, marks: Marks, flow: _Flow) -> None:
    shown = tuple(mark for mark in marks if mark != _CODE) if marks else marks
    if isinstance(node, VerbatimBlock):
        flow.add_block(str(node))
    elif isinstance(node, Verbatim):
        flow.add(Run("markdown", str(node), shown))
    else:
        flow.add(Run("text" if shown == marks else "code", str(node), shown))


def _summary(flow: _Flow) -> str:
    """Markdown is read inside an HTML block only between blank lines."""
    runs = flow.runs()
    if flow.finished_blocks() or any(r.kind in ("code", "markdown") or r.marks for r in runs):
        return f"\n\n{flow.markdown()}\n\n"
    return html.escape(" ".join("".join(run.text or " " for run in runs).split()), quote=False)


def _quotation(tag: Tag, body: str) -> str:
    if kind := re.sub(r"[^a-z-]", "", attribute(tag, "data-callout").lower())[:30]:
        return callout(kind, escape_markdown(attribute(tag, "data-title")), body)
    return quoted(body) if body else ""


def _is_list_item(node: PageElement) -> bool:
    return isinstance(node, Tag) and node.name == "li"


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
