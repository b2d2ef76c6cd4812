"""What a sentence is about, found from word order alone."""

from collections.abc import Sequence
from typing import NamedTuple

from dreaming.entities.lexicon import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    can_be_noun,
    can_be_verb,
    is_adverb,
    is_bare_verb,
    is_nominal,
    word_set,
)
from dreaming.entities.words import Word

_OPENS_PREFACE = word_set("as at by currently for in on since today unlike with")
_LONGEST_PREFACE = 6
_LONGEST_SUBJECT = 7
_OPENS_SUBJECT = ARTICLES | word_set("all each every most our")
_BEFORE_VERB = word_set("also itself not only themselves then")
_AFTER_VERB = word_set("as at from in into on through to with within")
_BEFORE_BARE_VERB = word_set("can i may must not should they we will would you")
_POSSESSIVE = ("'s ", "’s ")
_PARTICLES = word_set("van von de der da di du la le bin al")
# In "the Celery project" and "the `pickle` module", these only say what sort of thing it is.
_CLASSIFIERS = word_set(
    """
    attribute builtin class command construct decorator directive directory exception extension
    field file flag folder format framework function header hook interface key keyword language
    library method module object operator option package parameter platform plugin program project
    property protocol script service setting specification standard statement table tool type
    utility variable
    """
)
_SOFTWARE = word_set("library module package project tool")


class Subject(NamedTuple):
    start: int
    end: int
    verb: int


def subject_of(words: Sequence[Word]) -> Subject | None:
    start = _after_preface(words)
    start += start < len(words) and words[start].lower in _OPENS_SUBJECT
    for end in range(start + 1, min(len(words), start + _LONGEST_SUBJECT + 1)):
        if not is_in_noun_phrase(words, end - 1):
            return None
        if (verb := _verb_after(words, end)) is not None:
            if end - start > 1 and is_classifier(words, end - 1):
                end -= 1
            return Subject(_after_owner(words, start, end), end, verb)
        if not words[end].joined and words[end].gap not in _POSSESSIVE:
            return None
    return None


def is_in_noun_phrase(words: Sequence[Word], index: int) -> bool:
    word = words[index]
    if index and word.gap == " " and word.text.islower() and not word.run.code:
        before, after = words[index - 1], words[index + 1 : index + 2]
        takes_verb = before.lower in _BEFORE_BARE_VERB or (index == 1 and before.is_plural)
        if takes_verb and is_bare_verb(word.lower) and not any(one.gap == "-" for one in after):
            return False
    if word.run.code or is_nominal(word.lower):
        return True
    is_hyphenated = any(one.gap == "-" for one in words[index : index + 2])
    follows_article = index > 0 and words[index - 1].lower in ARTICLES
    return is_hyphenated or (follows_article and is_bare_verb(word.lower))


def is_classifier(words: Sequence[Word], index: int) -> bool:
    word, name = words[index], words[index - 1]
    if word.gap != " " or word.text not in _CLASSIFIERS or word.run.code:
        return False
    is_written_as_name = name.run.code or (name.capitalised and (index > 1 or not name.is_english))
    return is_written_as_name or (word.text in _SOFTWARE and not name.is_english)


def is_particle(words: Sequence[Word], index: int) -> bool:
    """Like "van" in a person's name."""
    following = words[index + 1 : index + 2]
    return words[index].text in _PARTICLES and any(w.joined and w.capitalised for w in following)


def _after_owner(words: Sequence[Word], start: int, end: int) -> int:
    """What "Acme's retry budget" names is the retry budget. "Acme's cache" is just a cache."""
    owned = words[start + 1 : end]
    if not owned or owned[0].gap not in _POSSESSIVE or not words[start].capitalised:
        return start
    return start + (len(owned) > 1 or owned[0].capitalised)


def _after_preface(words: Sequence[Word]) -> int:
    if words[0].lower not in _OPENS_PREFACE:
        return 0
    commas = (i for i, word in enumerate(words[: _LONGEST_PREFACE + 1]) if "," in word.gap)
    return next(commas, 0)


def _verb_after(words: Sequence[Word], end: int) -> int | None:
    """Where the verb is, if the subject stops before `end`."""
    index = end
    if "(" in words[index].gap:
        closing = (i for i in range(end + 1, min(len(words), end + 12)) if ")" in words[i].gap)
        if (index := next(closing, 0)) == 0 or "," in words[index].gap:
            return None
    elif words[index].gap.strip("\"”'’") != " ":
        return None
    while index + 1 < len(words) and _stands_before_verb(words[index].lower):
        index += 1
    return index if _is_verb(words[end - 1], words[index], words[index + 1 :]) else None


def _stands_before_verb(word: str) -> bool:
    return word in _BEFORE_VERB or (is_adverb(word) and not is_nominal(word))


def _is_verb(head: Word, word: Word, after: Sequence[Word]) -> bool:
    if word.run.code or word.capitalised or not after or after[0].gap == "-":
        return False
    if word.lower in AUXILIARIES:
        return True
    following = after[0].lower
    if following in AUXILIARIES or word.lower in FUNCTION_WORDS:
        return False
    if not (can_be_noun(head.lower) or head.lower.endswith("ing") or head.run.code):
        return False
    if is_bare_verb(word.lower):
        return head.is_plural and following != "of"
    if not word.reads_as_verb:
        return False
    if word.is_plural:
        is_only_verb = head.capitalised and not any(_may_be_main_verb(one) for one in after[:-1])
        return _is_verb_not_plural(head, after[0]) or (is_only_verb and following in _AFTER_VERB)
    return word.lower.endswith("s") or _is_past_tense(head, following)


def _may_be_main_verb(word: Word) -> bool:
    return word.lower in AUXILIARIES or can_be_verb(word.lower) or "," in word.gap


def _is_verb_not_plural(head: Word, following: Word) -> bool:
    """Tells "Redis stores carts" from "type hints help"."""
    if following.gap != " " or following.lower in ("of", "and", "or", "which", "such"):
        return False
    if following.lower in DETERMINERS - {"that"} or not head.is_english:
        return True
    if following.run.code and not head.capitalised:
        return False
    is_verb_next = is_bare_verb(following.lower) and not can_be_noun(following.lower)
    return not (head.is_plural or is_verb_next or following.lower in PREPOSITIONS)


def _is_past_tense(head: Word, following: str) -> bool:
    """Not in "wheels built on Linux are…", which goes on to its real verb."""
    is_name = not head.is_english or head.capitalised
    return following in DETERMINERS or (is_name and following not in PREPOSITIONS)
