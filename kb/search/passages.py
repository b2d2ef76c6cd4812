"""A Markdown body as passages of plain text, each under its headings."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import nh3
from markdown_it.token import Token

from kb.markup.parser import parse_to_read
from kb.markup.plain import token_text

# In characters: about what a small embedding model reads at once.
LONGEST_PASSAGE = 1000
# Every passage repeats the headings above it.
LONGEST_HEADING = 200
# Past this, headings are read as text: a passage for each would multiply the page's postings.
MOST_SECTIONS = 1000
_BREAKS = ("\n", ". ", "。", " ")


@dataclass(frozen=True)
class PassageText:
    headings: tuple[str, ...]
    text: str

    @property
    def heading(self) -> str:
        return " › ".join(self.headings)


@dataclass
class _Section:
    headings: dict[int, str]
    blocks: list[str] = field(default_factory=list)


def split_passages(body: str) -> list[PassageText]:
    sections = _sections(parse_to_read(body).tokens)
    passages = []
    for section, following in zip(sections, [*sections[1:], _Section({})], strict=True):
        headings = tuple(filter(None, section.headings.values()))
        texts = list(_cut("\n".join(section.blocks)))
        # A heading with nothing under it must still be found.
        if not texts and not section.headings.items() <= following.headings.items():
            texts = [""]
        passages += [PassageText(headings, text) for text in texts]
    return passages


def split_plain(text: str) -> list[PassageText]:
    return [PassageText((), piece) for piece in _cut(text)]


def text_to_embed(title: str, heading: str, text: str) -> str:
    """A passage seldom names its own subject, so its title and headings go with it."""
    return "\n".join(filter(None, (title, heading, text)))


def _sections(tokens: list[Token]) -> list[_Section]:
    sections = [_Section({})]
    for index, token in enumerate(tokens):
        text = _block_text(token).strip()
        is_heading = token.type == "inline" and tokens[index - 1].type == "heading_open"
        if is_heading and len(sections) <= MOST_SECTIONS:
            level = int(tokens[index - 1].tag[1])
            above = {n: heading for n, heading in sections[-1].headings.items() if n < level}
            overflow = [text] if len(text) > LONGEST_HEADING else []
            sections.append(_Section({**above, level: text[:LONGEST_HEADING]}, overflow))
        elif _continues_row(tokens, index) and sections[-1].blocks:
            sections[-1].blocks[-1] += f" | {text}"
        elif text or (token.type == "inline" and tokens[index - 1].tag in ("th", "td")):
            sections[-1].blocks.append(text)
        if is_heading and len(sections) == MOST_SECTIONS + 1:
            sections.append(_Section({}))
    return sections


def _continues_row(tokens: list[Token], index: int) -> bool:
    """A table's row stays on one line, or nobody could tell which cells belong together."""
    return tokens[index].type == "inline" and tokens[index - 2].type in ("th_close", "td_close")


def _block_text(token: Token) -> str:
    if token.type == "inline":
        return "".join(_inline_text(child) for child in token.children or ())
    if token.type == "html_block":
        spaced = token.content.replace("<", " <")
        return " ".join(html.unescape(nh3.clean(spaced, tags=set())).split())
    return token.content if token.type in ("fence", "code_block") else ""


def _inline_text(token: Token) -> str:
    if token.type == "html_inline" and re.match(r"(?i)</?(?:br|p|li|div)\b", token.content):
        return " "
    return token_text(token)


def _cut(text: str) -> Iterator[str]:
    """Pieces of similar length, ending with a block, a sentence or a word where one is near."""
    start = 0
    while (remaining := len(text) - start) > LONGEST_PASSAGE:
        size = min(LONGEST_PASSAGE, remaining * 2 // 3)
        breaks = (text.rfind(mark, start + size // 2, start + size) for mark in _BREAKS)
        end = next((found + 1 for found in breaks if found >= 0), start + size)
        yield text[start:end].strip()
        start = end
    if rest := text[start:].strip():
        yield rest
