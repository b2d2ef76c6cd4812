"""What a record says about others: "Supersedes ADR-0004", "Amended by [17](0017-data.md)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.readers.decisions.parts import Parts
from ingest.readers.outline import Outline

_PHRASES = {
    "superseded_by": r"(?:super[sc]ee?ded|replaced|obsoleted)(?: in part)?[ _-]?(?:by|with)",
    "supersedes": r"super[sc]ee?d(?:es|ing)|replaces|obsoletes",
    "extended_by": r"(?:amended|extended|refined|clarified)[ _-]?by",
    "extends": r"amends|extends|refines|clarifies",
}
_PHRASE = re.compile(
    rf"\b(?:{'|'.join(f'(?P<{name}>{form})' for name, form in _PHRASES.items())})\b", re.IGNORECASE
)
_PARTIAL = re.compile(r"\b(?:partly|partially|parts?|portions?|sections?|some)\b", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:not|never|may|might|could|would|will|if|to be)\b[\w ]{0,20}$", re.IGNORECASE
)
# Outside the status, a phrase counts only where this record is its subject.
_OWN_SUBJECT = re.compile(
    r"\W*(?:status\W+)?"
    r"(?:(?:this|it|adr|decision|record|is|was|has|been|now|also|partly|partially) )*",
    re.IGNORECASE,
)
# A link is written "\0target\0" here: no text holds a NUL.
_TARGET = re.compile(
    r"\0(?P<link>[^\0]*)\0"
    r"|\[\[(?P<name>[^\[\]|#]++)[^\[\]]*\]\]"
    r"|(?P<file>(?<![\w./-])[\w./-]+\.md)\b"
    r"|\b(?:m?adr|decision|record)s?[-_ #]{0,2}(?P<number>\d{1,9})\b"
    r"|(?:^[\s:]*|, *|\band )#?(?P<bare_number>\d{1,6})(?![\d/]|[-.]\d)",
    re.IGNORECASE,
)
# "Replaces 3 servers" names no record.
_COUNTED = re.compile(r" (?!and\b|in part)[a-z]")
# "Replaces the queue from ADR-1" is about the queue, not the whole record.
_DIRECT_OBJECT = re.compile(
    r"(?:(?:the|both|earlier|previous|parts? of) )*(?:[^a-z]|m?adr|decision|record|\S+\.md)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"(?<!\d)\.\s|;|\n| (?:because|which|since|as of|on|see) ", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    relation: str
    # A link's target, a file or page name, or a record's number.
    target: str | int
    is_partial: bool
    # Made in the status or the metadata, as against the running text.
    is_declared: bool


def find_mentions(outline: Outline, parts: Parts) -> list[Mention]:
    declared = [parts.status_source]
    declared += [f"{name} {value}" for name, value in parts.labels.items() if _PHRASE.match(name)]
    mentions = [found for text in declared for found in _mentions(outline, text, is_declared=True)]
    for block in outline.blocks:
        for source in filter(_PHRASE.search, block.inlines):
            mentions += _mentions(outline, source, is_declared=False)
    return mentions


def _mentions(outline: Outline, source: str, *, is_declared: bool) -> Iterator[Mention]:
    text = _with_marked_links(outline, source)
    # Words in a link's target are not the record's own.
    words = re.sub(r"\0[^\0]*\0|\[\[[^\[\n]*?\]\]", lambda link: "\0" * len(link[0]), text)
    phrases = list(_PHRASE.finditer(words))
    for phrase, end in zip(phrases, [*(p.start() for p in phrases[1:]), len(text)], strict=False):
        before = re.split(r"\.\s|[;\n]", words[: phrase.start()])[-1]
        if _HEDGE.search(before) or not (is_declared or _OWN_SUBJECT.fullmatch(before)):
            continue
        start = end - len(words[phrase.end() : end].lstrip(": \n"))
        stop = _CLAUSE_END.search(words, start, end)
        end = stop.start() if stop else end
        is_partial = bool(_PARTIAL.search(before[-20:] + words[phrase.start() : end]))
        is_direct = bool(_DIRECT_OBJECT.match(text[start:end]))
        if not (is_direct or is_declared):
            continue
        relation = (phrase.lastgroup or "").replace("_", "-")
        for target in _targets(text[start:end], is_declared):
            yield Mention(relation, target, is_partial or not is_direct, is_declared)


def _targets(clause: str, is_declared: bool) -> Iterator[str | int]:
    for match in _TARGET.finditer(clause):
        if name := match["link"] or match["name"] or match["file"]:
            yield name
        elif match["number"]:
            yield int(match["number"])
        elif match["bare_number"] and is_declared and not _COUNTED.match(clause, match.end()):
            yield int(match["bare_number"])


def _with_marked_links(outline: Outline, source: str) -> str:
    pieces: list[str] = []
    hidden = 0
    for token in outline.parse_inline(source):
        if token.type == "link_open" and not hidden:
            pieces.append(f"\0{token.attrs['href']}\0")
        if token.tag in {"a", "s"}:
            hidden += token.nesting
        elif not hidden and token.type in {"text", "code_inline", "softbreak", "hardbreak"}:
            pieces.append("\n" if token.type.endswith("break") else token.content)
    return "".join(pieces)
