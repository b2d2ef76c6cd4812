"""The block structure of a Markdown text, tied to its lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINES = MarkdownIt("commonmark").enable("strikethrough")
# Inline parsing serves titles and single sentences, so a long paragraph's start is enough.
_MAX_INLINE_CHARACTERS = 5000
_MAX_INLINE_BRACKETS = 100


@dataclass(frozen=True)
class Block:
    """A top-level block: "heading", "paragraph", "bullet_list", "fence", "table" and so on."""

    kind: str
    start: int
    end: int
    tokens: Sequence[Token]

    @property
    def level(self) -> int:
        """A heading's level, or 0."""
        return int(self.tokens[0].tag[1]) if self.kind == "heading" else 0

    @property
    def is_list(self) -> bool:
        return self.kind in {"bullet_list", "ordered_list"}

    @property
    def inlines(self) -> list[str]:
        """The source of each paragraph, heading or cell in this block."""
        return [token.content for token in self.tokens if token.type == "inline"]

    @property
    def rows(self) -> list[list[str]]:
        """The source of a table's cells."""
        rows: list[list[str]] = []
        for token in self.tokens:
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline" and rows:
                rows[-1].append(token.content)
        return rows


class Outline:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._environment: dict[str, Any] = {}
        self._parsed: dict[str, list[Token]] = {}
        self.blocks = list(_top_level_blocks(_BLOCKS.parse(text, self._environment)))

    @property
    def link_definitions(self) -> dict[str, str]:
        """The source of each `[label]: target`, by its label in upper case."""
        references = self._environment.get("references", {})
        return {label: self.source(*found["map"]) for label, found in references.items()}

    def source(self, start: int, end: int) -> str:
        return "\n".join(self.lines[start:end])

    def parse_inline(self, source: str) -> list[Token]:
        start = "[".join(source[:_MAX_INLINE_CHARACTERS].split("[")[:_MAX_INLINE_BRACKETS])
        if start not in self._parsed:
            (inline,) = _INLINES.parseInline(start, self._environment)
            self._parsed[start] = inline.children or []
        return self._parsed[start]


def without_leading_blank_lines(text: str) -> str:
    first_character = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first_character) + 1 :] if text.strip() else ""


def _top_level_blocks(tokens: list[Token]) -> Iterator[Block]:
    first = 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            opening = tokens[first]
            start, end = opening.map or (0, 0)
            yield Block(opening.type.removesuffix("_open"), start, end, tokens[first : index + 1])
            first = index + 1
