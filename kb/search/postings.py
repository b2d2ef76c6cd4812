"""What the index holds for one page: its passages, and how often each term stands in them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kb.search.passages import PassageText, split_passages, split_plain
from kb.search.terms import text_terms, title_key

# How many times a word counts, against once in the body.
NAME_WEIGHT = 3
SUMMARY_WEIGHT = 2
HEADING_WEIGHT = 2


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


@dataclass(frozen=True)
class CountedPage:
    passages: list[PassageText]
    passage_counts: list[Counter[str]]
    page_counts: Counter[str]

    def postings(self) -> Iterator[tuple[str, int, int, int, int]]:
        """Term, passage position, count, passage length and the term's count in the whole page.

        Only a term's first posting carries the last, so one scan scores passages and pages.
        """
        unclaimed = dict(self.page_counts)
        for position, counts in enumerate(self.passage_counts):
            length = counts.total()
            for term, count in counts.items():
                yield term, position, count, length, unclaimed.pop(term, 0)


def count_terms(page: PageText) -> CountedPage:
    """Each passage counts the title and its headings; the first also counts the other labels."""
    passages = _passages(page)
    title = _weighted(page.title, NAME_WEIGHT)
    labels = Counter(
        _weighted("\n".join(page.aliases), NAME_WEIGHT)
        + _weighted("\n".join([page.description, *page.tags]), SUMMARY_WEIGHT)
    )
    page_counts = Counter(title) + labels
    passage_counts = []
    for passage in passages:
        body = text_terms(passage.text)
        page_counts.update(body)
        headings = _weighted("\n".join(passage.headings), HEADING_WEIGHT)
        passage_counts.append(Counter(title + headings + body))
    for heading in dict.fromkeys(heading for passage in passages for heading in passage.headings):
        page_counts.update(_weighted(heading, HEADING_WEIGHT))
    passage_counts[0].update(labels)
    return CountedPage(passages, passage_counts, page_counts)


def _passages(page: PageText) -> list[PassageText]:
    title = title_key(page.title)
    passages = [
        PassageText(tuple(h for h in passage.headings if title_key(h) != title), passage.text)
        for passage in [*split_passages(page.body), *split_plain("\n".join(page.details))]
    ]
    return passages or [PassageText((), "")]


def _weighted(text: str, weight: int) -> list[str]:
    return text_terms(text) * weight
