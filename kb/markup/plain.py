"""Markdown to the text that a reader sees, and text to Markdown that shows it unchanged."""

import re
from collections.abc import Iterable

from markdown_it.token import Token

from kb.markup.limits import Budget, TooIntricate
from kb.markup.parser import MARKDOWN, parse_to_read

_INLINE_MARKUP = re.compile(r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_OPENER = re.compile(r"^(\d*)([#>+=-]|(?<=\d)[.)](?=\s|$))")


def token_text(token: Token) -> str:
    """The visible text of one inline token."""
    if token.type in ("softbreak", "hardbreak"):
        return " "
    if token.type in ("text", "code_inline", "wikilink", "image"):
        return token.content
    return ""


def tokens_text(tokens: Iterable[Token] | None) -> str:
    return "".join(token_text(token) for token in tokens or ())


def inline_text(markdown: str) -> str:
    """One paragraph without its markup; links are reduced to their labels."""
    try:
        text = tokens_text(MARKDOWN.parseInline(markdown, {"budget": Budget(markdown)})[0].children)
    except TooIntricate:
        text = markdown
    return " ".join(text.split())


def plain_text(body: str) -> str:
    """A whole page without its markup or citing footnotes, one block to a line."""
    blocks = (
        tokens_text(token.children) if token.type == "inline" else token.content.rstrip()
        for token in parse_to_read(body).tokens
        if token.type in ("inline", "fence", "code_block")
    )
    return "\n".join(block for block in blocks if block)


def escape_markdown(text: str) -> str:
    """One line of text, made safe to place in a paragraph or list item."""
    escaped = _INLINE_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _BLOCK_OPENER.sub(r"\1\\\2", escaped)
