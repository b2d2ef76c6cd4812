"""Signs that a quotation plainly does not carry a sentence.

These compare words, not meanings. They catch a changed number, a name from nowhere, a lost or added
"not" and invented content, and they err towards dropping. A sentence that passes may still mislead.
"""

import re
from collections.abc import Iterator
from enum import StrEnum

from kb.search.terms import text_terms

LEAST_OVERLAP = 0.75
FEWEST_TERMS = 2

_NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
    )
}
_NUMBER = re.compile(
    rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(_NUMBER_WORDS)}|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|half|twice)\b"
)
_UNIT = re.compile(
    r"\b(?:(?:milli)?second|minute|hour|day|week|month|year|percent|(?:kilo|mega|giga)?byte)(?=s?\b)"
)
_WORD = re.compile(r"[^\s,;()\[\]“”\"`*]+")
_IDENTIFIER = re.compile(r"\w[_/@.:]+\w|^--?\w")
# Words that a sentence can open with, and that say nothing which a source must bear out.
_OPENERS = re.compile(
    r"^(?:(?:yes|no),|according to|however|instead|therefore|currently|every|all)\s+", re.IGNORECASE
)
_NEGATOR = re.compile(
    r"\b(?:not|no|never|none|nothing|nobody|neither|nor|cannot|without|instead of|rather than"
    r"|avoid\w*|forbid\w*|prohibit\w*|reject(?:s|ed)?|nicht|kein\w*|nie|pas|jamais|nunca|não|не)\b"
    r"|n['’]t\b|[不没沒未无無]|ない|ません"
)
_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$)|[()—。，；]|\b(?:and|but|because|while|so|since)\b")


class Fault(StrEnum):
    NO_SOURCE = "no such source"
    NO_QUOTATION = "quotation not in its source"
    LENGTH = "too short or too long"
    NUMBER = "a number that the quotation lacks"
    NAME = "a name that the quotation lacks"
    NEGATION = "negation differs"
    OVERLAP = "too few of the quotation's words"
    REPEAT = "a repeat"
    RELATION = "a relation that the quotation does not state"


def fault_in(sentence: str, quote: str, *, subject: str = "") -> Fault | None:
    """`subject` is what the quotation is known to be about, such as its page's title."""
    sentence = _OPENERS.sub("", sentence)
    terms, quoted, about = terms_of(sentence), terms_of(quote), terms_of(subject)
    # What is said of the subject must come from the quotation alone.
    said = terms - (about - quoted)
    if len(said) < FEWEST_TERMS:
        return Fault.LENGTH
    if not _quantities(sentence) <= _quantities(quote) | _named_numbers(sentence, subject):
        return Fault.NUMBER
    if any(not terms_of(name) <= quoted | about for name in _names(sentence)):
        return Fault.NAME
    if _negation_differs(sentence, quote):
        return Fault.NEGATION
    return Fault.OVERLAP if len(said & quoted) < LEAST_OVERLAP * len(said) else None


def terms_of(text: str) -> set[str]:
    """Stems of the words that carry content. Numbers in words and in digits are alike."""
    spelt = _NUMBER.sub(lambda number: _NUMBER_WORDS.get(number[0], number[0]), text)
    return set(text_terms(_NEGATOR.sub(" ", spelt))) - {"not", "no", "never"}


def is_negated(text: str) -> bool:
    return bool(_NEGATOR.search(text.lower()))


def _quantities(text: str) -> set[str]:
    lower = text.lower().replace("%", " percent")
    numbers = {_NUMBER_WORDS.get(n, n).replace(",", "") for n in _NUMBER.findall(lower)}
    return numbers | set(_UNIT.findall(lower))


def _named_numbers(sentence: str, subject: str) -> set[str]:
    """The 8 of "PEP 8" needs no quotation on that page, so long as it is used as the name."""
    names = re.findall(r"[^\W\d]+[ -]?\d+(?:\.\d+)*", subject)
    return _quantities(" ".join(name for name in names if name.lower() in sentence.lower()))


def _names(sentence: str) -> Iterator[str]:
    for word in _WORD.findall(sentence):
        if word != word.lower() or _IDENTIFIER.search(word):
            yield word


def _negation_differs(sentence: str, quote: str) -> bool:
    denied: set[str] = set()
    affirmed: set[str] = set()
    near_denial: set[str] = set()
    for before, after in _clauses(quote):
        affirmed |= before
        if after is not None:
            denied |= after or before
            near_denial |= before | after
    for before, after in _clauses(sentence):
        if after is None and before & (denied - affirmed):
            return True
        if after is not None and not (after or before) & near_denial:
            return True
    return False


def _clauses(text: str) -> Iterator[tuple[set[str], set[str] | None]]:
    """Each clause's terms before its negation and after it, or None where it has none."""
    for clause in _CLAUSE_END.split(text.lower()):
        before, *rest = _NEGATOR.split(clause, maxsplit=1)
        if not rest:
            yield terms_of(before), None
        elif after := terms_of(rest[0]):
            yield terms_of(before), after
        else:
            # The negation comes last, as in Japanese or "it does not".
            yield set(), terms_of(before)
