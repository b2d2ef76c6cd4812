"""A record's named parts, wherever its template puts them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ingest.readers import prose
from ingest.readers.frontmatter import as_text, comparable_key
from ingest.readers.outline import Block, Outline
from ingest.readers.pages import Page

_SECTION_NAMES = {
    "status": r"(?:current |decision |adr )?status(?: history)?",
    "date": r"date",
    "context": r"context(?: .*)?|background|problem(?: statement)?|issue|motivation",
    "outcome": r"decision outcome",
    "decision": r"(?:the |final |our )?decisions?(?: made| taken| and \w+)?|chosen \w+",
    "proposal": r"proposal|(?:proposed )?solution|resolution|outcome",
    "options": r"considered (?:options|alternatives)|(?:options|alternatives)(?: considered)?",
    "consequences": r"consequences|implications",
}
_SECTION = re.compile("|".join(f"(?P<{name}>{form})" for name, form in _SECTION_NAMES.items()))
_LABELLED_LINE = re.compile(r"[\W_]{0,6}([A-Za-z][A-Za-z -]{1,24}?)[*_ ]{0,3}:(?:\*\*|__|\*)?(.*)")
_STATUS_BADGE = re.compile(r"/badge/status-([\w%]+)-", re.IGNORECASE)
_MAX_HEADER_BLOCKS = 30
_MAX_FOOTER_BLOCKS = 2
_MAX_STATUS_PARAGRAPHS = 50


@dataclass(frozen=True)
class Parts:
    sections: dict[str, Sequence[Block]]
    # Markdown source by comparable name, from frontmatter, labelled lines and tables.
    labels: dict[str, str]
    status_source: str


def find_parts(page: Page) -> Parts:
    sections = _sections(page.outline)
    labels: dict[str, str] = {}
    stated = [(key, _as_source(value)) for key, value in page.frontmatter.values.items()]
    for name, value in (*stated, *_labelled_values(page.outline)):
        if value.strip():
            labels.setdefault(comparable_key(name), value.strip())
    written = _section_source(sections.get("status", ()))
    if page.frontmatter.get("status") is None and written:
        return Parts(sections, labels, written)
    return Parts(sections, labels, labels.get("status", ""))


def _as_source(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_source, value))
    return as_text(value)


def _section_source(blocks: Sequence[Block]) -> str:
    lines: list[str] = []
    for block in blocks:
        if block.kind == "table":
            lines += [", ".join(row) for row in block.rows[1:]]
        elif block.kind == "heading" and lines:
            break
        else:
            lines += block.inlines
    return "\n".join(lines[:_MAX_STATUS_PARAGRAPHS])


def _sections(outline: Outline) -> dict[str, Sequence[Block]]:
    """The blocks under the first heading of each name. A line in bold counts as a heading."""
    blocks = outline.blocks
    sections: dict[str, Sequence[Block]] = {}
    for index, block in enumerate(blocks):
        name = _section_name(block)
        if name and name not in sections:
            rest = blocks[index + 1 :]
            ends = (at for at, later in enumerate(rest) if _ends_section(later, block))
            sections[name] = rest[: next(ends, len(rest))]
    return sections


def _section_name(block: Block) -> str:
    if block.kind not in {"heading", "paragraph"} or len(source := block.inlines[0]) > 80:
        return ""
    if block.kind == "paragraph" and not re.fullmatch(r"\*\*[^*]+\*\*:?|\w+:", source):
        return ""
    words = " ".join(re.findall(r"[a-z]+", source.lower().replace("&", "and")))
    match = _SECTION.fullmatch(words)
    return match.lastgroup or "" if match else ""


def _ends_section(block: Block, heading: Block) -> bool:
    return 0 < block.level <= (heading.level or 6) or bool(_section_name(block))


def _labelled_values(outline: Outline) -> Iterator[tuple[str, str]]:
    """In the middle, "Status:" belongs to an option or an example, so only the ends are read."""
    top = takewhile(
        lambda block: _section_name(block) not in {"options", "consequences"},
        outline.blocks[:_MAX_HEADER_BLOCKS],
    )
    for block in (*top, *outline.blocks[-_MAX_FOOTER_BLOCKS:]):
        if block.kind == "table":
            yield from _table_values(block.rows)
            continue
        for line in "\n".join(block.inlines).split("\n"):
            if badge := _STATUS_BADGE.search(line):
                yield "status", re.sub("_|%20", " ", badge[1])
            for piece in re.split(r" [|·•] (?=\W{0,2}\w+\W{0,2}:)", line):
                if match := _LABELLED_LINE.fullmatch(piece):
                    yield match[1], match[2]


def _table_values(rows: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Names run down the first column or along the header, where the last row is current."""
    names = [cell.strip("*_: ") for cell in rows[0]]
    is_header = len(names) > 2 or all(name.lower() in {"status", "date"} for name in names)
    if is_header and len(rows) > 1:
        yield from zip(names, rows[-1], strict=False)
    elif len(names) == 2:
        yield from ((prose.flattened(name.strip("*_: ")), value) for name, value in rows)
