"""Sentences from two sources that say the same but for a quantity or a "not".

Nothing subtler is looked for, since a false alarm costs a reader more than a missed one.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from dreaming.entities.facts import Fact
from dreaming.entities.lexicon import FUNCTION_WORDS, word_set

_MOST = 2
_MOST_COMPARED = 20
_NEGATION = re.compile(r"not|never|no|cannot|\w+n['’]t")
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(value) for value, word in enumerate(_SPELT.split(), start=1)}
_NUMBERS |= {"once": "1", "twice": "2"}
_HEDGES = word_set("about always currently exactly just longer now still")
# After a name, a number is a version or an id: "Python 3.9" and "Python 3.10" are two things.
_NUMBERED_NAME = re.compile(r"(?<!^)\b[A-Z]\w*[ -]\d[\w.]*|\b\d+(?:\.\d+){2,}|`[^`]*`")


def disagreements(facts: Sequence[Fact]) -> list[tuple[Fact, Fact]]:
    alike: dict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for fact in facts:
        if frame := _frame(fact):
            alike[frame].append(fact)
    found = []
    for same in alike.values():
        pairs = combinations(same[:_MOST_COMPARED], 2)
        found += [pair for pair in pairs if _disagree(*pair)][:1]
    return found[:_MOST]


def _frame(fact: Fact) -> tuple[object, ...]:
    """What is left without quantities, negations and small words."""
    words = [
        word.removesuffix("s").removesuffix("e")
        for word in fact.words
        if not (
            word in FUNCTION_WORDS
            or word in _HEDGES
            or _quantity(word)
            or _NEGATION.fullmatch(word)
        )
    ]
    return (*words, *_NUMBERED_NAME.findall(fact.text)) if len(words) > 2 else ()


def _disagree(one: Fact, other: Fact) -> bool:
    if one.page.source == other.page.source:
        return False
    ours, theirs = ([q for word in fact.words if (q := _quantity(word))] for fact in (one, other))
    if _is_negated(one) != _is_negated(other):
        return ours == theirs
    return len(ours) == len(theirs) and sum(map(str.__ne__, ours, theirs)) == 1 and one.is_subject


def _quantity(word: str) -> str:
    return word.replace(",", "") if word[0].isdigit() else _NUMBERS.get(word, "")


def _is_negated(fact: Fact) -> bool:
    return any(map(_NEGATION.fullmatch, fact.words))
