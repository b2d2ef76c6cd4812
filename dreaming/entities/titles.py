"""Names that people chose: titles, aliases and the terms that pages link by."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from dreaming.entities.generic import names_a_document
from dreaming.entities.lexicon import ARTICLES, FUNCTION_WORDS, is_ordinary
from dreaming.entities.names import Basis, Name, could_be_name
from dreaming.entities.prose import Sentence
from dreaming.entities.sources import SourcePage
from dreaming.entities.words import Run, Word, key_of, spelling_of, words_of

_PREAMBLE = re.compile(
    r"^(\d+[.):] )?((introduction to|overview of|about|what is) )?", re.IGNORECASE
)
_QUALIFIER = re.compile(r"\s+\(.*\)$")
_MAX_HOMES = 3


def title_names(pages: Sequence[SourcePage]) -> dict[str, Name]:
    """A title that many pages share is a heading in a template, and is left out."""
    bearers: dict[str, list[tuple[SourcePage, str]]] = defaultdict(list)
    for page in pages:
        if words := _name_in(page.title):
            bearers[key_of(words)].append((page, spelling_of(words)))
    return {
        key: Name(key, found[0][1], Basis.TITLE, key, tuple(page for page, _ in found))
        for key, found in bearers.items()
        if len(found) <= _MAX_HOMES
    }


def alias_names(pages: Sequence[SourcePage], titles: dict[str, Name]) -> dict[str, Name]:
    """An alias stands for its page's title, unless another page claims it too."""
    claims: dict[str, list[Name]] = defaultdict(list)
    for page in pages:
        aliases = {key_of(words): words for words in map(_name_in, sorted(page.aliases)) if words}
        title = key_of(_name_in(page.title))
        own = [key for key in aliases if key not in titles]
        for key in own:
            entity = title if _is_one_thing(titles.get(title)) else key
            claims[key].append(Name(key, spelling_of(aliases[key]), Basis.ALIAS, entity, (page,)))
    return {
        key: found[0] if len(found) == 1 else Name(key, found[0].spelling, Basis.ALIAS, key)
        for key, found in claims.items()
    }


def link_names(sentences: Sequence[Sentence]) -> dict[str, Name]:
    """Labels by which several sources link, within a sentence, to one place."""
    sources: dict[tuple[str, str], set[str]] = defaultdict(set)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for target, label in _links(sentence):
            if _is_term(label):
                sources[key_of(label), target].add(sentence.page.source)
                spellings[key_of(label)][spelling_of(label)] += 1
    return {
        key: Name(key, spellings[key].most_common(1)[0][0], Basis.LINK_LABEL, key)
        for (key, _), linking in sources.items()
        if len(linking) >= 2
    }


def _is_one_thing(title: Name | None) -> bool:
    """The aliases of "Queues and topics" are different things."""
    return title is not None and "and" not in title.spelling.lower().split()


def _is_term(label: list[Word]) -> bool:
    """Not "here", "the setup guide" or "contacting support"."""
    if not could_be_name(label) or names_a_document(label[-1].key):
        return False
    if len(label) == 1:
        return not is_ordinary(label[0].lower) and not label[0].lower.endswith("ed")
    is_action = len(label) > 2 and label[0].lower.endswith("ing")
    return not is_action and not any(word.lower in FUNCTION_WORDS for word in label)


def _name_in(title: str) -> list[Word]:
    bare = _QUALIFIER.sub("", _PREAMBLE.sub("", " ".join(title.split())))
    words = words_of([Run(bare)])
    if len(words) > 1 and words[0].lower in ARTICLES:
        words = words[1:]
    return words if could_be_name(words) else []


def _links(sentence: Sentence) -> Iterator[tuple[str, list[Word]]]:
    for target, label in groupby(sentence.words, key=lambda word: word.run.target):
        if target:
            # Relative links to one file differ in their folders.
            yield target.rstrip("/").rpartition("/")[2].casefold(), list(label)
