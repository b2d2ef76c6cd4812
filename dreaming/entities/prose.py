"""A page's paragraphs as sentences. Headings, tables, code and footnotes hold no statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markdown_it.token import Token

from dreaming.entities.sources import SourcePage
from dreaming.entities.words import Run, Word, words_of
from kb.markup.limits import Budget, TooIntricate
from kb.markup.parser import new_parser
from kb.markup.plain import token_text
from kb.markup.sentences import sentence_spans

_LONGEST_SENTENCE = 1_000
# The body has a ">" at such a break, so a sentence that spans one is not there to be quoted.
_QUOTED_BREAK = "\n"
_FOOTNOTE_MARKER = re.compile(r"\[\^[^\]\s]{1,50}\]")
_MAY_HOLD_MARKUP = re.compile(r"[\\`*_\[<&~]")

# Inline markup is read a sentence at a time, so that each keeps its exact source text.
_BLOCKS = new_parser().disable(["inline", "linkify", "unused_footnotes", "footnote_tail"])
_INLINE = new_parser().disable("linkify")


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    page: SourcePage
    # These two count from the top of the page.
    position: int
    paragraph: int
    opens_paragraph: bool
    in_list: bool
    # As it stands in the body, with white space collapsed.
    quote: str
    # As a reader sees it.
    text: str
    words: list[Word]


def sentences_of(page: SourcePage) -> list[Sentence]:
    try:
        return _sentences(page)
    except TooIntricate:
        return []


def _sentences(page: SourcePage) -> list[Sentence]:
    body = page.body.removeprefix("\ufeff")
    env: dict[str, Any] = {"budget": Budget(body)}
    found: list[Sentence] = []
    for number, (paragraph, in_list) in enumerate(_paragraphs(_BLOCKS.parse(body, env))):
        for index, quote in enumerate(_quotes(paragraph)):
            runs = list(_runs(quote, env))
            text = " ".join("".join(run.text for run in runs).split())
            if words := words_of(runs):
                opens = index == 0
                found.append(Sentence(page, len(found), number, opens, in_list, quote, text, words))
    return found


def _paragraphs(tokens: list[Token]) -> Iterator[tuple[str, bool]]:
    depth = dict.fromkeys(["list_item", "footnote_reference", "blockquote", "paragraph"], 0)
    for token in tokens:
        if (block := token.type.rpartition("_")[0]) in depth:
            depth[block] += token.nesting
        elif token.type == "inline" and depth["paragraph"] and not depth["footnote_reference"]:
            lines = token.content.split("\n")[bool(token.meta.get("opens_callout")) :]
            line_break = _QUOTED_BREAK if depth["blockquote"] else " "
            yield line_break.join(" ".join(line.split()) for line in lines), depth["list_item"] > 0


def _quotes(paragraph: str) -> list[str]:
    masked = _FOOTNOTE_MARKER.sub(lambda marker: " " * len(marker[0]), paragraph)
    quotes = (paragraph[start:end] for start, end in sentence_spans(masked))
    return [q for q in quotes if len(q) <= _LONGEST_SENTENCE and _QUOTED_BREAK not in q]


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
            shown = text if is_code else _FOOTNOTE_MARKER.sub("", text)
            yield Run(shown, is_code, emphasis > 0, leads_to)
