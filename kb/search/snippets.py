"""The stretch of a passage that best shows why it matched."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import accumulate, compress, count
from operator import not_
from typing import NamedTuple

from kb.search.languages import DEFAULT_LANGUAGE
from kb.search.terms import WORD, terms_by_chunk, word_terms

SNIPPET_LENGTH = 240
LEAD = 50


@dataclass(frozen=True)
class Snippet:
    text: str
    html: str


class _Match(NamedTuple):
    start: int
    end: int
    terms: Set[str]


def make_snippet(text: str, terms: Set[str], language: str = DEFAULT_LANGUAGE) -> Snippet:
    text = " ".join(text.split())
    matches = list(_matches(text, terms, language))
    start, end = _best_window(text, matches)
    before, after = "… " * (start > 0), " …" * (end < len(text))
    pieces, position = [], start
    for first, last in _joined(matches):
        first, last = max(first, start), min(last, end)
        if first < last:
            marked = f"<mark>{html.escape(text[first:last])}</mark>"
            pieces += [html.escape(text[position:first]), marked]
            position = last
    pieces.append(html.escape(text[position:end]))
    return Snippet(before + text[start:end] + after, before + "".join(pieces) + after)


def _matches(text: str, terms: Set[str], language: str) -> Iterator[_Match]:
    """Takes text with single spaces. Only the chunks that have a term are read word by word."""
    chunks = text.split(" ")
    ends = list(accumulate(map(len, chunks)))
    lacks_terms = map(terms.isdisjoint, terms_by_chunk(chunks, language))
    for place in compress(count(), map(not_, lacks_terms)):
        end = ends[place] + place
        for word in WORD.finditer(text, end - len(chunks[place]), end):
            if word.lastgroup:
                yield from _unspaced_matches(word, terms)
            elif own := terms & set(word_terms(word[0], language)):
                yield _Match(*word.span(), own)


def _unspaced_matches(run: re.Match[str], terms: Set[str]) -> Iterator[_Match]:
    for start in range(*run.span()):
        for end in (start + 1, start + 2):
            term = unicodedata.normalize("NFKC", run.string[start:end])
            if end <= run.end() and term in terms:
                yield _Match(start, end, {term})


def _best_window(text: str, matches: list[_Match]) -> tuple[int, int]:
    """The earliest window with the most distinct terms, trimmed to whole words."""

    starts, terms = [match.start for match in matches], [match.terms for match in matches]

    def distinct_terms(start: int) -> int:
        inside = slice(
            bisect_left(starts, start), bisect_left(starts, start + SNIPPET_LENGTH - LEAD)
        )
        return len(frozenset().union(*terms[inside]))

    first = max(starts, key=distinct_terms, default=0)
    start = max(0, min(first - LEAD, len(text) - SNIPPET_LENGTH))
    if start and (space := text.find(" ", start - 1, first)) >= 0:
        start = space + 1
    end = min(len(text), start + SNIPPET_LENGTH)
    if end < len(text) and (space := text.rfind(" ", end - 30, end + 1)) > first:
        end = space
    return start, end


def _joined(matches: list[_Match]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for match in matches:
        if spans and match.start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], match.end))
        else:
            spans.append((match.start, match.end))
    return spans
