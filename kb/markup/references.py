"""The links and citations that a body holds."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token

from kb.markup.parser import parse_to_read
from kb.markup.plain import token_text, tokens_text
from kb.markup.relations import Relation, relation_around
from kb.markup.sentences import sentence_spans
from kb.markup.wikilinks import Target, parse_href

_HTML_ADDRESS = re.compile(
    r"<(?:a|img)\s[^<>]{0,500}?\b(?:href|src)\s*=\s*[\"']([^\"'<>]+)[\"']", re.IGNORECASE
)
_LONGEST_CONTEXT = 400
_LONGEST_CLAIM = 4_000


@dataclass(frozen=True)
class Mention:
    target: Target
    sentence: str = ""
    relation: Relation | None = None


@dataclass(frozen=True)
class Claim:
    label: str
    number: int
    text: str
    target: Target
    quote: str


@dataclass(frozen=True)
class References:
    mentions: list[Mention] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)


class _Paragraph:
    """One run of inline tokens as plain text, with each token's place in it."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.offsets = [0]
        for token in tokens:
            self.offsets.append(self.offsets[-1] + len(token_text(token)))
        self.text = tokens_text(tokens)
        self.spans = sentence_spans(self.text) or [(0, 0)]
        self.breaks = [i for i, token in enumerate(tokens) if token.type.endswith("break")]

    def sentence_at(self, offset: int) -> str:
        found = bisect_right(self.spans, offset, key=lambda span: span[0])
        start, end = self.spans[max(0, found - 1)]
        if end - start > _LONGEST_CLAIM:
            return self.text[start : start + _LONGEST_CLAIM] + "…"
        return self.text[start:end]

    def relation_of(self, first: int, last: int) -> Relation | None:
        line = bisect_left(self.breaks, first)
        start = self.offsets[self.breaks[line - 1]] if line else 0
        line = bisect_left(self.breaks, last)
        end = self.offsets[self.breaks[line]] if line < len(self.breaks) else len(self.text)
        link_start, link_end = self.offsets[first], self.offsets[last + 1]
        return relation_around(
            self.text[max(start, link_start - _LONGEST_CONTEXT) : link_start],
            self.text[link_end : min(end, link_end + _LONGEST_CONTEXT)],
        )


def find_references(body: str) -> References:
    parsed = parse_to_read(body)
    found = References()
    for index, block in enumerate(parsed.tokens):
        if block.type == "heading_open":
            found.headings.append(tokens_text(parsed.tokens[index + 1].children))
        elif block.type == "html_block":
            found.mentions.extend(_html_mentions(block.content))
        elif any(token.type != "text" for token in block.children or ()):
            paragraph = _Paragraph(block.children or [])
            found.mentions.extend(_mentions(paragraph))
            for position, token in enumerate(paragraph.tokens):
                if token.type == "footnote_ref" and token.meta["label"] in parsed.citations:
                    source = parsed.citations[token.meta["label"]]
                    # The marker follows its sentence, so look just before it.
                    text = paragraph.sentence_at(paragraph.offsets[position] - 1)
                    label, number = token.meta["label"], token.meta["id"] + 1
                    found.claims.append(Claim(label, number, text, source.target, source.quote))
    return found


def _mentions(paragraph: _Paragraph) -> Iterator[Mention]:
    tokens = paragraph.tokens
    for first, token in enumerate(tokens):
        if token.type == "html_inline":
            yield from _html_mentions(token.content)
        elif (target := link_target(token)) and target.key:
            last = first
            while token.type == "link_open" and tokens[last].type != "link_close":
                last += 1
            sentence = paragraph.sentence_at(paragraph.offsets[first])[:_LONGEST_CONTEXT]
            yield Mention(target, sentence, paragraph.relation_of(first, last))


def link_target(token: Token) -> Target | None:
    """Where a link, image or wiki link points, if that is inside the wiki."""
    if token.type == "wikilink":
        target: Target = token.meta["target"]
        return target
    if token.type in ("link_open", "image"):
        return parse_href(str(token.attrGet("href") or token.attrGet("src") or ""))
    return None


def _html_mentions(markup: str) -> Iterator[Mention]:
    for address in _HTML_ADDRESS.findall(markup):
        if target := parse_href(html.unescape(address)):
            yield Mention(target)
