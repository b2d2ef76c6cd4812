"""The languages that a space's words can be stemmed in."""

import threading
from functools import cache
from typing import Any

import Stemmer  # type: ignore[import-not-found]

DEFAULT_LANGUAGE = "english"
NO_STEMMING = "none"
LANGUAGES = (*(name for name in Stemmer.algorithms() if "porter" not in name), NO_STEMMING)

# Other languages keep their common words, which BM25 gives almost no weight.
STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be because been being both but by can could did do does
    doing each for from had has have having he her here hers him his how i if in into is it its
    itself me my nor of on or our ours she should so some such than that the their theirs them then
    there these they this those to too very was we were what when where which while who whom whose
    why will with would you your yours
    """.split()  # noqa: SIM905
)

# A stemmer keeps its work in itself.
_STEMMER_LOCK = threading.Lock()


def is_stop_word(word: str, language: str) -> bool:
    return language == DEFAULT_LANGUAGE and word in STOP_WORDS


def stem(word: str, language: str) -> str:
    if language == NO_STEMMING:
        return word
    with _STEMMER_LOCK:
        return str(_stemmer(language).stemWord(word))


@cache
def _stemmer(language: str) -> Any:
    return Stemmer.Stemmer(language, 0)
