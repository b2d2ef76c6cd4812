"""Whether two lessons are one. A rule and its opposite share nearly every word, and are not."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from dreaming.lessons.meaning import Meaning
from kb.content import Content
from kb.cues.signatures import normalised
from kb.search.terms import bare_words, text_terms

_NEAR_ENOUGH = 0.75
_WORTH_COMPARING, _SAME_WORDS = 0.2, 0.7
_NEGATION = re.compile(
    r"(?i)\b(?:not|never|no|\w+n['’]t|dont|avoid|stop|without|instead of|rather than)\b([^,;.:]*)"
)
_FEWEST_TERMS = 3
_CODE = re.compile(r"`([^`\s]+)")
_EMPTY_WORDS = frozenset(text_terms("always please should must use run we you here"))


@dataclass(frozen=True)
class Gist:
    title: str
    prefer: str
    commands: frozenset[str]
    errors: frozenset[str]

    @classmethod
    def of(cls, content: Content) -> Self:
        def listed(name: str) -> list[str]:
            value = content.fields.get(name)
            return [str(one) for one in value] if isinstance(value, list) else []

        errors = frozenset(map(normalised, listed("errors")))
        prefer = str(content.fields.get("prefer", ""))
        return cls(content.title, prefer, frozenset(listed("commands")), errors)

    @classmethod
    def of_sentence(cls, sentence: str) -> Self:
        return cls(sentence, "", frozenset(), frozenset())

    @cached_property
    def words(self) -> list[str]:
        return bare_words(self.title)

    @cached_property
    def denied(self) -> set[str]:
        return _terms(" ".join(_NEGATION.findall(self.title)))

    @cached_property
    def affirmed(self) -> set[str]:
        return _terms(_NEGATION.sub(" ", self.title))

    @cached_property
    def remedy(self) -> str:
        """The program that it says to run."""
        return found[1] if (found := _CODE.search(self.prefer)) else ""


def are_one(first: Gist, second: Gist, meaning: Meaning) -> bool:
    if first.words == second.words:
        return True
    if first.commands & second.commands or first.errors & second.errors:
        return first.remedy == second.remedy
    # The rules word their own titles alike, whatever those are about.
    if all(one.commands or one.errors for one in (first, second)) or _are_opposed(first, second):
        return False
    ours, theirs = (one.affirmed | one.denied for one in (first, second))
    shared = len(ours & theirs) / max(len(ours | theirs), 1)
    if shared < _WORTH_COMPARING:
        return False
    nearness = meaning.nearness(first.title, second.title)
    return shared >= _SAME_WORDS if nearness is None else nearness >= _NEAR_ENOUGH


def is_said_by(lesson: Gist, sentence: Gist) -> bool:
    """The sentence asks for all that the title asks, forbids all it forbids, and little else."""
    if not (lesson.affirmed <= sentence.affirmed and lesson.denied <= sentence.denied):
        return False
    ours, theirs = (len(one.affirmed) + len(one.denied) for one in (lesson, sentence))
    return ours >= _FEWEST_TERMS and 2 * ours >= theirs and not _are_opposed(lesson, sentence)


def _are_opposed(first: Gist, second: Gist) -> bool:
    if set(filter(str.isdigit, first.words)) != set(filter(str.isdigit, second.words)):
        return True
    return not first.denied & second.denied and any(
        (one.denied - one.affirmed) & (other.affirmed - other.denied)
        for one, other in ((first, second), (second, first))
    )


def _terms(text: str) -> set[str]:
    return set(text_terms(text)) - _EMPTY_WORDS
