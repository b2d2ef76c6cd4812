"""The stretches of a sentence that could name something.

They are found without looking at other pages, so that a page need be read only once.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import groupby

from dreaming.entities.generic import is_generic, is_vague
from dreaming.entities.lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    can_be_noun,
    is_nominal,
    is_ordinary,
)
from dreaming.entities.names import MAX_NAME_LENGTH, MAX_NAME_WORDS, could_be_name
from dreaming.entities.subjects import Subject, is_classifier, is_in_noun_phrase, is_particle
from dreaming.entities.words import Word, key_of

Span = tuple[int, int]

_OPENS_CLAUSE = re.compile(r"[.:!?\"“‘—–→>|\[]|\s-\s|\s'")
_CODE_IDENTIFIER = re.compile(r"(--|\.|@)?[A-Za-z_]\w*([-./:]{1,2}\w+)*(\(\))?")
_BARE_IDENTIFIER = re.compile(r"\w*_\w+|[\w.]{3,}\.[a-z]{2,4}")
_LONGEST_TERM = 4


class Form(IntEnum):
    """How a phrase is written, which tells the tool Puppet from a puppet."""

    PLAIN = 0
    # It has a capital only where any word would.
    OPENING = 1
    CAPITALISED = 2
    CODE = 3


class KnownNames:
    """Titles, aliases and pinned names of several words, which are found whatever their shape."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._keys = frozenset(keys)
        self._prefixes = {key[:end] for key in self._keys for end in range(1, len(key) + 1)}

    def spans_in(self, words: Sequence[Word]) -> Iterator[Span]:
        for start, first in enumerate(words):
            if (key := first.key) not in self._prefixes or (start and first.gap == "-"):
                continue
            for end in range(start + 1, len(words)):
                key += words[end].key
                if key not in self._prefixes or not words[end].joined:
                    break
                if key in self._keys and not _is_verb_after_name(first, words[end]):
                    yield start, end + 1


def phrases_in(words: Sequence[Word], subject: Subject | None, known: KnownNames) -> list[Span]:
    """They may overlap: "shared virtual environment" also holds "virtual environment"."""
    names = [*known.spans_in(words), *_proper_names(words), *_links(words)]
    spans = {*names, *((i, i + 1) for i, word in enumerate(words) if _is_identifier(word))}
    chunks = list(_chunks(words, subject))
    for start, end in chunks:
        tails = (
            at for at in range(max(start, end - _LONGEST_TERM), end - 1) if words[at].gap != "-"
        )
        spans.update((at, end) for at in tails if _is_term(words[at:end]))
        is_alone = all(is_vague(word.lower) for word in words[start : end - 1])
        if (is_alone or not words[end - 1].is_english) and _is_term(words[end - 1 : end]):
            spans.add((end - 1, end))
    return sorted(
        (start, end)
        for start, end in spans
        if not any(a <= start and end <= b and b - a > end - start for a, b in names)
    )


def form_of(words: Sequence[Word], span: Span) -> Form:
    first, *rest = words[span[0] : span[1]]
    if first.run.code or (not rest and _BARE_IDENTIFIER.fullmatch(first.text)):
        return Form.CODE
    # "Acme users" are users, whatever Acme is.
    if rest and rest[-1].is_english and rest[-1].text.islower():
        return Form.OPENING if first.is_english and opens_clause(words, span[0]) else Form.PLAIN
    if any(word.capitalised for word in rest[-1:]) or first.text[1:] != first.text[1:].lower():
        return Form.CAPITALISED
    if not first.capitalised:
        return Form.PLAIN
    return Form.OPENING if opens_clause(words, span[0]) else Form.CAPITALISED


def opens_clause(words: Sequence[Word], index: int) -> bool:
    """Whether any word would have a capital here."""
    word = words[index]
    if index == 0 or _OPENS_CLAUSE.search(word.gap):
        return True
    # Labels and emphasis also hold headings, buttons and the titles of pages.
    return word.run is not words[index - 1].run and (word.run.emphasised or bool(word.run.target))


def keys_in_heading(words: Sequence[Word]) -> Iterator[tuple[str, bool]]:
    """Each run of words in a title or heading, and whether it ends its phrase.

    Capitals say nothing there, and there may be no verb to go by.
    """
    for start in range(len(words)):
        for end in range(start + 1, min(len(words), start + MAX_NAME_WORDS) + 1):
            last, following = words[end - 1], words[end : end + 1]
            if end - start > 1 and not last.joined:
                break
            if words[start].lower not in FUNCTION_WORDS and last.lower not in FUNCTION_WORDS:
                goes_on = any(
                    w.joined and is_nominal(w.lower) and not w.reads_as_verb for w in following
                )
                yield key_of(words[start:end]), not goes_on


def _is_verb_after_name(first: Word, last: Word) -> bool:
    """Tells "Acme supports tables" from Acme Support."""
    return (
        not first.is_english
        and first.capitalised
        and last.is_plural
        and last.reads_as_verb
        and last.text.islower()
    )


def _proper_names(words: Sequence[Word]) -> Iterator[Span]:
    start = 0
    while start < len(words):
        end = start
        while end < len(words) and _continues_name(words, start, end):
            end += 1
        if end > start and could_be_name(words[start:end]):
            is_sure = not (words[start].is_english and opens_clause(words, start))
            # The first word of "Use Redis" has its capital by chance.
            if is_sure or end - start > 2 or (end - start == 2 and words[start + 1].is_english):
                yield start, end
        start = max(end, start + 1)


def _continues_name(words: Sequence[Word], start: int, index: int) -> bool:
    word = words[index]
    if index > start and not (word.joined and word.run is words[start].run):
        return False
    if index > start and word.text[0].isdigit():
        # "GPT-4" and "PEP 8" are names; "Redis 7" is Redis.
        return word.gap == "-" or words[index - 1].text.isupper()
    if index > start and is_particle(words, index):
        return True
    is_function_word = word.lower in FUNCTION_WORDS and not word.text[1:].isupper()
    return word.capitalised and not word.run.code and not is_function_word


def _links(words: Sequence[Word]) -> Iterator[Span]:
    start = 0
    for target, group in groupby(words, key=lambda word: word.run.target):
        label = list(group)
        if target and len(label) > 1 and _is_term(label) and could_be_name(label):
            yield start, start + len(label)
        start += len(label)


def _is_identifier(word: Word) -> bool:
    if not word.run.code:
        return len(word.text) > 3 and bool(_BARE_IDENTIFIER.fullmatch(word.text))
    is_suffix = word.text.startswith(".") and len(word.text) <= 5
    return (
        2 < len(word.text) <= MAX_NAME_LENGTH
        and not (is_suffix or is_generic(word.key))
        and bool(_CODE_IDENTIFIER.fullmatch(word.text))
    )


def _chunks(words: Sequence[Word], subject: Subject | None) -> Iterator[Span]:
    """Runs of nouns and adjectives."""
    breaks = {subject.start, subject.end, subject.verb, subject.verb + 1} if subject else set()
    start = 0
    for index in range(len(words) + 1):
        word = words[index] if index < len(words) else None
        is_part = (
            bool(word) and _is_in_chunk(words, index) and not (subject and index == subject.verb)
        )
        if not (word and is_part and word.joined) or index in breaks:
            if index > start:
                yield start, index
            start = index + (not is_part)


def _is_in_chunk(words: Sequence[Word], index: int) -> bool:
    word, after = words[index], words[index + 1 : index + 2]
    if word.run.code or word.gap == "-" or any(w.gap == "-" for w in after):
        return True
    takes_object = any(w.gap == " " and w.lower in DETERMINERS - {"that"} for w in after)
    if takes_object or (index and is_classifier(words, index)):
        return False
    return is_in_noun_phrase(words, index) and not word.text[0].isdigit()


def _is_term(words: Sequence[Word]) -> bool:
    first, last = words[0], words[-1]
    if last.run.code:
        return False
    return (
        (can_be_noun(last.lower) or last.lower.endswith("ing"))
        and (len(words) > 1 or (len(last.text) > 2 and last.gap != "-"))
        and (is_ordinary(last.lower) or not last.lower.endswith(("ed", "ly", "able")))
        and not is_vague(first.lower)
        and not (len(words) > 1 and first.is_plural and first.is_english)
        and not any(word.lower in FUNCTION_WORDS and word.gap != "-" for word in words)
        and not all(is_generic(word.key) for word in words)
    )
