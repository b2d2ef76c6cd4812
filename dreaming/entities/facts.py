"""The sentences that name one thing, and how that thing is written."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from dreaming.entities.catalogue import Candidate
from dreaming.entities.generic import is_everyday
from dreaming.entities.lexicon import FUNCTION_WORDS, fold, is_ordinary
from dreaming.entities.phrases import Form
from dreaming.entities.reading import Passage, Role, Use
from dreaming.entities.sources import SourcePage

_MOST_COMPARED = 150
_WORD = re.compile(r"\w+(?:[.,'’]\w+)*")
_NUMBER = re.compile(r"\d+")
_ABSTRACT = re.compile(r"..(ing|ion|ity|ment|ness|[ae]nc[ey]|ship|ism|ure|age|ly|s)$")


@dataclass(frozen=True, eq=False)
class Fact:
    page: SourcePage
    passage: Passage
    # None for a page's opening sentence that does not name the thing.
    use: Use | None = None
    score: float = 0

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def is_subject(self) -> bool:
        return self.use is not None and self.use.role >= Role.SUBJECT

    @cached_property
    def words(self) -> list[str]:
        return [fold(word) for word in _WORD.findall(self.text)]

    @cached_property
    def content(self) -> frozenset[str]:
        """What it says besides the name."""
        name = map(fold, _WORD.findall(self.use.spelling)) if self.use else ()
        return frozenset(self.words).difference(FUNCTION_WORDS, name)


class Nature(Enum):
    TERM = "term"
    NAME = "name"
    CODE = "code"


Sighting = tuple[SourcePage, Passage, Use]


class Concordance:
    """Finds a candidate's sentences among the passages of some pages."""

    def __init__(self, passages: Mapping[str, list[Passage]]) -> None:
        self._passages = passages
        self._by_page: dict[str, dict[str, list[tuple[Passage, Use]]]] = {}

    def sightings(self, candidate: Candidate) -> list[Sighting]:
        """In an order that ids do not decide, one to a sentence, and without boilerplate."""
        found = {
            (page, passage.quote): (page, passage, use)
            for page in sorted(candidate.signs, key=lambda page: (page.title, page.size))
            for passage, use in sorted(self._in(page, candidate), key=lambda pair: pair[1].score)
        }
        return _without_boilerplate(list(found.values()))

    def opening_of(self, page: SourcePage) -> Passage | None:
        return next((one for one in self._passages.get(page.id, ()) if one.is_opening), None)

    def _in(self, page: SourcePage, candidate: Candidate) -> Iterator[tuple[Passage, Use]]:
        if page.id not in self._by_page:
            by_key = self._by_page[page.id] = defaultdict(list)
            for passage in self._passages.get(page.id, ()):
                for use in passage.uses:
                    by_key[use.key].append((passage, use))
        for key in sorted(candidate.keys):
            yield from self._by_page[page.id].get(key, ())


def sources_of(facts: Sequence[Fact]) -> set[str]:
    return {fact.page.source for fact in facts}


def nature_of(uses: Sequence[Use]) -> Nature:
    forms = Counter(use.form for use in uses)
    telling = len(uses) - forms[Form.OPENING]
    spelling = Counter(use.spelling.lower() for use in uses).most_common(1)[0][0]
    if forms[Form.CODE] > 0.4 * telling:
        return Nature.CODE
    if forms[Form.CAPITALISED] > 0.6 * telling:
        return Nature.NAME
    if not telling:
        # "Celery retries tasks", in a wiki that never writes "celery".
        is_word = " " in spelling or (is_ordinary(spelling) and _ABSTRACT.search(spelling))
        return Nature.TERM if is_word or any(use.article for use in uses) else Nature.NAME
    # Nobody writes "a mypy" or "mypys".
    nouns = [use for use in uses if use.role != Role.MODIFIER]
    counted = sum(bool(use.article) or use.spelling.lower() != use.key for use in nouns)
    is_bare = spelling.isalnum() and counted < 0.15 * len(nouns)
    is_coined = not (is_ordinary(spelling) or _ABSTRACT.search(spelling))
    return (
        Nature.NAME if is_bare and (is_coined or forms[Form.CODE] > 0.1 * telling) else Nature.TERM
    )


def is_one_of_a_kind(uses: Sequence[Use]) -> bool:
    """There is only one "steering council", so "the" before it points at nothing else."""
    articles = Counter(use.article for use in uses)
    plurals = sum(use.spelling.endswith("s") and not use.key.endswith("s") for use in uses)
    return articles["the"] > 5 * (articles["a"] + articles["an"] + plurals)


def means_the_thing(use: Use, nature: Nature) -> bool:
    """Tells the tool Puppet from a puppet, and a generator from the class `Generator`."""
    if nature is Nature.TERM:
        return use.form != Form.CODE and (use.role != Role.MODIFIER or use.is_link)
    if not all(map(is_ordinary, use.spelling.lower().split())):
        return use.role != Role.MODIFIER or use.form != Form.PLAIN
    is_bare = not use.article and use.spelling.lower() == use.key
    if nature is Nature.CODE:
        return use.form == Form.CODE or (is_bare and use.role >= Role.SUBJECT)
    return use.form >= Form.CAPITALISED or (is_bare and use.role >= Role.SUBJECT) or use.is_link


def most_typical_first(facts: list[Fact]) -> list[Fact]:
    """Lifts, among the best, those whose words other sources also use of the thing."""
    best = facts[:_MOST_COMPARED]
    sources: dict[str, set[str]] = defaultdict(set)
    for fact in best:
        for word in fact.content:
            sources[word].add(fact.page.source)

    def lifted(fact: Fact) -> Fact:
        echoes = sorted(len(sources[word]) for word in fact.content if not is_everyday(word))
        lift = sum(min(2, math.log2(count)) for count in echoes[-5:]) / 7
        return replace(fact, score=fact.score + lift)

    return sorted(map(lifted, best), key=lambda fact: -fact.score) + facts[_MOST_COMPARED:]


def _without_boilerplate(sightings: list[Sighting]) -> list[Sighting]:
    """Drops what three sources say word for word, or four say but for numbers and titles."""
    verbatim: dict[str, set[str]] = defaultdict(set)
    templated: dict[str, set[str]] = defaultdict(set)
    templates = [_NUMBER.sub("0", one.text.replace(page.title, "")) for page, one, _ in sightings]
    for (page, passage, _), template in zip(sightings, templates, strict=True):
        verbatim[passage.text].add(page.source)
        templated[template].add(page.source)
    return [
        sighting
        for sighting, template in zip(sightings, templates, strict=True)
        if len(verbatim[sighting[1].text]) < 3 and len(templated[template]) < 4
    ]
