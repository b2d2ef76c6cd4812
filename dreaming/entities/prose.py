"""A page's paragraphs as sentences. Headings, tables, code and footnotes hold no statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from dreaming.entities.words import Run, Word, words_of
from kb.markup.limits import Budget, TooIntricate
from kb.markup.parser import new_parser
from kb.markup.plain import token_text
from kb.markup.sentences import FOOTNOTE_MARKER, sentence_spans
from kb.redaction.markers import MARKER as REDACTED

_LONGEST_SENTENCE = 1_000
_LONGEST_HEADING = 200
# The body has a ">" at such a break, so a sentence that spans one is not there to be quoted.
_QUOTED_BREAK = "\n"
_SPACED_MARKER = re.compile(rf" ?{FOOTNOTE_MARKER.pattern}")
_MAY_HOLD_MARKUP = re.compile(r"[\\`*_\[<&~]")

# Inline markup is read a sentence at a time, so that each keeps its exact source text.
_BLOCKS = new_parser().disable(["inline", "linkify", "unused_footnotes", "footnote_tail"])
_INLINE = new_parser().disable("linkify")


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    # The headings above it, outermost first.
    headings: tuple[str, ...]
    opens_paragraph: bool
    in_list: bool
    # In a block quotation, so perhaps someone else's words.
    is_quoted: bool
    # As it stands in the body, with white space collapsed.
    quote: str
    # As a reader sees it.
    text: str
    # The same, with its code in backticks.
    shown: str
    words: list[Word]


@dataclass(frozen=True)
class Prose:
    sentences: list[Sentence]
    headings: list[list[Word]]


def prose_of(body: str) -> Prose:
    try:
        return _prose(body.removeprefix("\ufeff"))
    except TooIntricate:
        return Prose([], [])


def words_in(markdown: str) -> list[Word]:
    """Of a title or a name."""
    try:
        return words_of(_runs(" ".join(markdown.split()), {"budget": Budget(markdown)}))
    except TooIntricate:
        return []


def _prose(body: str) -> Prose:
    env: dict[str, Any] = {"budget": Budget(body)}
    prose = Prose([], [])
    above: dict[str, str] = {}
    depth = dict.fromkeys(["list_item", "footnote_reference", "blockquote", "paragraph"], 0)
    for before, token in pairwise([Token("", "", 0), *_BLOCKS.parse(body, env)]):
        if (block := token.type.rpartition("_")[0]) in depth:
            depth[block] += token.nesting
        elif before.type == "heading_open":
            above = {tag: text for tag, text in above.items() if tag < before.tag}
            above[before.tag] = heading = token.content[:_LONGEST_HEADING]
            prose.headings.append(words_of(_runs(heading, env)))
        elif token.type == "inline" and depth["paragraph"] and not depth["footnote_reference"]:
            prose.sentences.extend(_sentences(token, tuple(above.values()), depth, env))
    return prose


def _sentences(
    paragraph: Token, headings: tuple[str, ...], depth: dict[str, int], env: dict[str, Any]
) -> Iterator[Sentence]:
    is_callout = bool(paragraph.meta.get("opens_callout"))
    line_break = _QUOTED_BREAK if depth["blockquote"] else " "
    lines = (" ".join(line.split()) for line in paragraph.content.split("\n")[is_callout:])
    for index, quote in enumerate(_quotes(line_break.join(lines))):
        runs = list(_runs(quote, env))
        if words := words_of(runs):
            yield Sentence(
                headings=headings,
                opens_paragraph=index == 0,
                in_list=depth["list_item"] > 0,
                is_quoted=depth["blockquote"] > 0 and not is_callout,
                quote=quote,
                text=" ".join("".join(run.text for run in runs).split()),
                shown=" ".join("".join(f"`{r.text}`" if r.code else r.text for r in runs).split()),
                words=words,
            )


def _quotes(paragraph: str) -> list[str]:
    masked = FOOTNOTE_MARKER.sub(lambda marker: " " * len(marker[0]), paragraph)
    quotes = (paragraph[start:end] for start, end in sentence_spans(masked))
    whole = (q for q in quotes if _QUOTED_BREAK not in q and not REDACTED.search(q))
    return [q for q in whole if len(q) <= _LONGEST_SENTENCE]


def _runs(markdown: str, env: dict[str, Any]) -> Iterator[Run]:
    if not _MAY_HOLD_MARKUP.search(markdown):
        yield Run(markdown)
        return
    known = {"references": env.get("references", {}), "budget": env["budget"]}
    emphasis, target = 0, ""
    for token in _INLINE.parseInline(markdown, known)[0].children or ():
        if token.type in ("link_open", "link_close"):
            target = str(token.attrGet("href") or "")
        elif token.tag in ("em", "strong"):
            emphasis += token.nesting
        elif text := token_text(token):
            leads_to = token.meta["target"].key if token.type == "wikilink" else target
            is_code = token.type == "code_inline"
            shown = text if is_code else _SPACED_MARKER.sub("", text)
            yield Run(shown, is_code, emphasis > 0, leads_to)
