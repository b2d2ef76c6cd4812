"""Where a sentence spells an acronym out."""

from collections.abc import Iterator, Sequence

from dreaming.entities.lexicon import FUNCTION_WORDS
from dreaming.entities.words import Word, key_of, spelling_of

_LONGEST = 8


def spelt_out(words: Sequence[Word]) -> Iterator[tuple[str, tuple[str, str]]]:
    """The acronym's key, then the long form's key and spelling, whichever is in brackets."""
    for index, word in enumerate(words):
        if not index or not word.gap.endswith((" (", ' ("', " (“")):
            continue
        if _is_acronym(word):
            tails = (
                words[start:index] for start in range(index - 1, max(-1, index - _LONGEST), -1)
            )
            short, phrases = word, list(tails)
        elif _is_acronym(words[index - 1]):
            short, phrases = words[index - 1], [words[index : index + n] for n in range(_LONGEST)]
        else:
            continue
        if long := next((phrase for phrase in phrases if _abbreviates(short, phrase)), None):
            yield short.key, (key_of(long), spelling_of(long))


def _is_acronym(word: Word) -> bool:
    return (
        word.text.isalpha() and len(word.text) <= _LONGEST and sum(map(str.isupper, word.text)) > 1
    )


def _abbreviates(short: Word, phrase: Sequence[Word]) -> bool:
    """Each word but the small ones gives the acronym a capital: "PyPI", "Python Package Index"."""
    if len(phrase) < 2 or not all(word.joined for word in phrase[1:]):
        return False
    capitals = "".join(filter(str.isupper, short.text)).lower()
    large = [word for word in phrase if word.lower not in FUNCTION_WORDS]
    is_trimmed = bool(large) and large[0] is phrase[0] and large[-1] is phrase[-1]
    return is_trimmed and any(
        capitals == "".join(word.lower[:1] for word in spelt) for spelt in (phrase, large)
    )
