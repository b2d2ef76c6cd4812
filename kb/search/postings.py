"""What the index holds for one page: its passages, and how often each term stands in them."""

import struct
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from kb.search.languages import DEFAULT_LANGUAGE
from kb.search.passages import PassageText, split_passages, split_plain, text_to_embed
from kb.search.terms import number_of, term_number, text_terms, title_key

# The kind of an entry that is a snapshot's, and plain text.
EVIDENCE = "evidence"

# How many times a word counts, against once in the body.
NAME_WEIGHT = 3
SUMMARY_WEIGHT = 2
HEADING_WEIGHT = 2
_HIGHEST_COUNT = 2**16 - 1


@dataclass(frozen=True)
class PageText:
    kind: str
    title: str
    body: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # The text of a kind's own fields, such as the error that a cue fires on.
    details: tuple[str, ...] = ()
    language: str = DEFAULT_LANGUAGE
    is_markdown: bool = True


class PackedPostings(NamedTuple):
    """Little-endian arrays. The first three run through the whole page, then each passage."""

    # A 64-bit number for each distinct term of each, and beside it a 16-bit count.
    terms: bytes
    counts: bytes
    # How many terms each has, in 32 bits.
    sizes: bytes
    # 64 bits for each passage.
    digests: bytes


class EntryRows(NamedTuple):
    """One text as the search tables take it. The lists have an item for each passage."""

    headings: list[str]
    texts: list[str]
    digests: list[int]
    postings: PackedPostings


@dataclass(frozen=True)
class CountedPage:
    passages: list[PassageText]
    digests: list[int]
    passage_counts: list[Counter[str]]
    page_counts: Counter[str]

    def rows(self) -> EntryRows:
        headings = [passage.heading for passage in self.passages]
        texts = [passage.text for passage in self.passages]
        return EntryRows(headings, texts, self.digests, self.packed())

    def packed(self) -> PackedPostings:
        counters = [self.page_counts, *self.passage_counts]
        counts = [min(n, _HIGHEST_COUNT) for counter in counters for n in counter.values()]
        return PackedPostings(
            terms=_pack("q", list(map(term_number, chain.from_iterable(counters)))),
            counts=_pack("H", counts),
            sizes=_pack("I", [len(counter) for counter in counters]),
            digests=_pack("q", self.digests),
        )


def count_terms(page: PageText) -> CountedPage:
    """Each passage counts the title and its headings; the first also counts the other labels."""

    def weighted(text: str, weight: int) -> list[str]:
        return text_terms(text, page.language) * weight

    passages = _passages(page)
    title = weighted(page.title, NAME_WEIGHT)
    labels = Counter(
        weighted("\n".join(page.aliases), NAME_WEIGHT)
        + weighted("\n".join([page.description, *page.tags]), SUMMARY_WEIGHT)
    )
    page_counts = Counter(title) + labels
    passage_counts = []
    for passage in passages:
        body = weighted(passage.text, 1)
        page_counts.update(body)
        headings = weighted("\n".join(passage.headings), HEADING_WEIGHT)
        passage_counts.append(Counter(title + headings + body))
    for heading in dict.fromkeys(heading for passage in passages for heading in passage.headings):
        page_counts.update(weighted(heading, HEADING_WEIGHT))
    passage_counts[0].update(labels)
    digests = [number_of(text_to_embed(page.title, one.heading, one.text)) for one in passages]
    return CountedPage(passages, digests, passage_counts, page_counts)


def _passages(page: PageText) -> list[PassageText]:
    title = title_key(page.title)
    body = split_passages(page.body) if page.is_markdown else split_plain(page.body)
    passages = [
        PassageText(tuple(h for h in passage.headings if title_key(h) != title), passage.text)
        for passage in [*body, *split_plain("\n".join(page.details))]
    ]
    return passages or [PassageText((), page.description)]


def _pack(code: str, numbers: list[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}{code}", *numbers)
