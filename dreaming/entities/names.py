"""What can be a name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from dreaming.entities.generic import is_generic
from dreaming.entities.lexicon import (
    ARTICLES,
    AUXILIARIES,
    FUNCTION_WORDS,
    can_be_noun,
    is_bare_verb,
    is_inflected_verb,
)
from dreaming.entities.prose import words_in
from dreaming.entities.words import Word, key_of

MAX_NAME_WORDS = 5
MAX_NAME_LENGTH = 60


_PREAMBLE = re.compile(
    r"^(\d+[.):] |[A-Z]+[ -]?\d+(?::| [–—-]) )?(?i:(introduction to|overview of|about|what is) )?"
)
_QUALIFIER = re.compile(r"\s+\(.*\)$")


@lru_cache(maxsize=50_000)
def name_in(title: str) -> tuple[Word, ...]:
    """The thing that a title or an alias names. Empty if it reads as a claim or a task."""
    words = words_in(_QUALIFIER.sub("", without_preamble(title)))
    if len(words) > 1 and words[0].lower in ARTICLES:
        words = words[1:]
    return tuple(words) if could_be_name(words) else ()


def without_preamble(title: str) -> str:
    """Such as "RFC 12: " or "Introduction to "."""
    return _PREAMBLE.sub("", " ".join(title.split()))


def key_for(name: str) -> str:
    """Of a name that a person typed, or that an entity page bears."""
    return key_of(words_in(name))


def could_be_name(words: Sequence[Word]) -> bool:
    """Whether a phrase is short, reads as a noun and is more than a generic heading."""
    if not words or sum(len(word.text) for word in words) > MAX_NAME_LENGTH:
        return False
    first, last = words[0], words[-1]
    return (
        sum(word.gap != "" for word in words[1:]) < MAX_NAME_WORDS
        and all(word.joined for word in words[1:])
        and len(words) + len(first.text) > 2
        and not all(is_generic(word.key) for word in words)
        and first.lower not in FUNCTION_WORDS
        and last.lower not in FUNCTION_WORDS
        and not _reads_as_clause(words)
    )


def _reads_as_clause(words: Sequence[Word]) -> bool:
    """Like "Use the cache" or "Indexes go stale", which title a page without naming a thing."""
    if any(word.lower in AUXILIARIES for word in words):
        return True
    if len(words) == 1 or all(word.capitalised for word in words):
        return False
    first, last = words[0], words[-1]
    is_order = is_bare_verb(first.lower) and words[1].gap == " "
    # An order would be "Retry the call" or "Retry calls"; "Retry budget" is a thing.
    is_compound = can_be_noun(first.lower) or last.text == last.key
    if is_order and (not is_compound or words[1].lower in FUNCTION_WORDS - {"of"}):
        return True
    if any(is_inflected_verb(w.lower) and w.lower.endswith("s") for w in words[1:-1]):
        return True
    if any(one.is_plural and is_bare_verb(verb.lower) for one, verb in pairwise(words[:-1])):
        return True
    return not (last.capitalised or can_be_noun(last.lower) or last.lower.endswith("ing"))
