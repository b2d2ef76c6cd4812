"""Plain text and sentences, for titles and descriptions."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markdown_it.token import Token

from ingest.readers.outline import Block, Outline
from ingest.readers.placeholders import is_inline_placeholder

MAX_TITLE = 500
MAX_DESCRIPTION = 1000
_MAX_LIST_SUMMARY = 300
_MAX_BLOCKS_SEARCHED = 200

_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f]")
_WIKI_EMBED = re.compile(r"!\[\[[^\[\]]*\]\]")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_MARKERS = re.compile(r"\[\^[^\[\]\s]+\]|%%.*?%%|\{#[\w-]+\}|\s\^[\w-]+$|^\[[ xX]\] ", re.DOTALL)
_HIGHLIGHT = re.compile(r"==(\S[^=]*)==")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]]*(?=\s)|[。！？]""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|cf|approx|incl|mrs?|ms|dr|prof|fig|al|resp)|\b[a-z]\.[a-z]|^\d+|\.)\.$",
    re.IGNORECASE,
)
_METADATA_LABEL = re.compile(
    r"(?:last )?(?:date|status|authors?|owners?|tags?|updated|modified|created|version|deciders?"
    r"|reviewers?|attendees|source|category|type|title|technical story)\s*:",
    re.IGNORECASE,
)
_SHORT_FIELD = re.compile(r"[\w -]{1,30}::? +(?:\S+ +){0,3}\S*[^\s.!?:]")
_DIRECTIVE = re.compile(
    r"import .*['\"];?$|import \{|export (?:const|default|function) |:::|!!! |\?\?\? |\{[{%:]|\$\$"
    r"|\[TOC\]|\[\[_TOC_\]\]|\[!\w+\]|\[\^[^\]]+\]:|<%|-+8<-|##+\w|@\S+$"
)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    at_word = cut.rpartition(" ")[0]
    return (at_word if len(at_word) > limit / 2 else cut).rstrip(" ,;:") + "…"


def flattened(text: str) -> str:
    return " ".join(_TERMINAL_CODE.sub("", text).split())


def plain_text(outline: Outline, source: str, *, backticks: bool = False) -> str:
    return flattened(plain_lines(outline, source, backticks=backticks))


def plain_lines(outline: Outline, source: str, *, backticks: bool = False) -> str:
    return "".join(_token_text(token, backticks) for token in outline.parse_inline(source))


def is_directive(source: str) -> bool:
    """A line meant for a site generator: an MDX import, an admonition, a template tag."""
    return bool(_DIRECTIVE.match(source.partition("\n")[0]))


def split_sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(text):
        sentence = text[start : end.end()].strip()
        is_open = sentence.count("`") % 2 or sentence.count("(") > sentence.count(")")
        runs_on = not end[0].endswith(".") and text[end.end() :].lstrip()[:1].islower()
        if not (is_open or runs_on or _ABBREVIATION.search(sentence[-12:])):
            yield sentence
            start = end.end()
    if rest := text[start:].strip():
        yield rest


def list_items(outline: Outline, block: Block, *, backticks: bool) -> list[str]:
    sources = block.inlines[:_MAX_BLOCKS_SEARCHED]
    return list(filter(None, (plain_text(outline, s, backticks=backticks) for s in sources)))


def join_items(items: Sequence[str]) -> str:
    parts = [item if item.endswith((":", ",")) else f"{item.rstrip('.;')};" for item in items]
    return " ".join(parts).rstrip(";:,")


def sentences(
    outline: Outline, blocks: Sequence[Block], *, lists: bool = False, backticks: bool = False
) -> Iterator[str]:
    """The prose in these blocks. A sentence that leads into a list is completed from it."""
    for index, block in enumerate(blocks[:_MAX_BLOCKS_SEARCHED]):
        if lists and block.is_list:
            yield from filter(None, [_list_summary(outline, block, backticks)])
        elif block.kind in {"paragraph", "blockquote"} and block.inlines:
            found = list(split_sentences(_prose_in(outline, block.inlines[0], backticks)))
            yield from found[:-1]
            if found:
                yield _completed(found[-1], outline, blocks[index + 1 : index + 2], backticks)


def first_sentence(outline: Outline, blocks: Sequence[Block]) -> str:
    """From a paragraph if there is one, else from a list."""
    for lists in (False, True):
        for sentence in sentences(outline, blocks, lists=lists):
            if " " in sentence or not sentence.isascii() or sentence.endswith("."):
                return shorten(sentence, MAX_DESCRIPTION)
    return ""


def _token_text(token: Token, backticks: bool) -> str:
    if token.type == "text":
        text = _WIKI_LINK.sub(r"\1", _WIKI_EMBED.sub("", token.content))
        return _HIGHLIGHT.sub(r"\1", _MARKERS.sub("", text))
    if token.type == "code_inline":
        return f"`{token.content}`" if backticks else token.content
    is_break = token.type in {"softbreak", "hardbreak"} or token.content.lower().startswith("<br")
    return "\n" if is_break else ""


def _prose_in(outline: Outline, source: str, backticks: bool) -> str:
    if is_directive(source) or _is_only_links(outline, source):
        return ""
    lines = plain_lines(outline, source, backticks=backticks).split("\n")
    if all(_SHORT_FIELD.fullmatch(line.strip()) for line in lines) and len(lines) > 1:
        return ""
    while lines and _METADATA_LABEL.match(lines[0].strip()):
        lines.pop(0)
    text = flattened(" ".join(lines))
    return text if any(map(str.isalpha, text)) else ""


def _is_only_links(outline: Outline, source: str) -> bool:
    """Badges, breadcrumbs, tags, bare addresses, and markup that was not converted."""
    depth = 0
    for token in outline.parse_inline(source):
        if token.type == "code_inline" and is_inline_placeholder(token.content):
            continue
        depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if not depth and token.type in {"text", "code_inline"}:
            rest = re.sub(r"https?://\S+|#[\w/-]+", "", _WIKI_LINK.sub("", token.content))
            if any(map(str.isalpha, rest)):
                return False
    return True


def _completed(sentence: str, outline: Outline, following: Sequence[Block], backticks: bool) -> str:
    if reasons := re.search(r",? because:?$", sentence):
        return f"{sentence[: reasons.start()]}."
    if not sentence.endswith(":"):
        return sentence
    if not following or not following[0].is_list or len(sentence) > _MAX_LIST_SUMMARY:
        return f"{sentence.rstrip(': ')}…"
    return f"{sentence} {_list_summary(outline, following[0], backticks)}"


def _list_summary(outline: Outline, block: Block, backticks: bool) -> str:
    """The first sentence of as many items as fit."""
    items = [
        next(split_sentences(item)) for item in list_items(outline, block, backticks=backticks)
    ]
    fitting = sum(end <= _MAX_LIST_SUMMARY - 50 for end in accumulate(len(i) + 2 for i in items))
    summary = join_items(items[: fitting or 1])
    return f"{summary}…" if len(items) > (fitting or 1) else summary
