"""Markdown's blocks tied to their places in the text, so that it can be edited in place."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kb.markup.parser import new_parser


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _block_parser() -> MarkdownIt:
    parser = new_parser()
    parser.options["inline_definitions"] = True
    parser.core.ruler.enableOnly(["block"])
    return parser


_BLOCKS = _block_parser()


class Source:
    def __init__(self, text: str) -> None:
        unified = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.text = unified.rstrip("\n") + "\n"
        self.lines = self.text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        # What the parser learned: link definitions and footnote labels.
        self.environment: dict[str, Any] = {}
        self.tokens = _BLOCKS.parse(self.text, self.environment)

    def end_of(self, line: int) -> int:
        return self.starts[line] + len(self.lines[line])

    def edited(self, edits: Iterable[Edit]) -> str:
        pieces: list[str] = []
        position = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start >= position:
                pieces += [self.text[position : edit.start], edit.text]
                position = edit.end
        return "".join([*pieces, self.text[position:]])


def lines_of(token: Token) -> tuple[int, int]:
    """A block's first and last line."""
    assert token.map
    return token.map[0], token.map[1] - 1
