"""Text to the terms that it is indexed and searched by."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import Stemmer  # type: ignore[import-not-found]

LONGEST_TERM = 64
# Anything longer is data, such as Base64, and has no parts worth finding.
LONGEST_IDENTIFIER = 300

STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be because been being both but by can could did do does
    doing each for from had has have having he her here hers him his how i if in into is it its
    itself me my nor of on or our ours she should so some such than that the their theirs them then
    there these they this those to too very was we were what when where which while who whom whose
    why will with would you your yours
    """.split()  # noqa: SIM905
)

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts whose spaces do not mark off words.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u309a\u30a1-\u30fa\u30fc\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
# `\w` leaves out combining accents and the vowel signs of Hebrew, Arabic and Indic scripts.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTERS = rf"(?:[^\W{_UNSPACED}]++|[{_MARKS}]++)++"
WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|{_LETTERS}(?:(?:::|[-./\\@'’]){_LETTERS})*+(?:\+\+|#(?!\w))?"
)
_ACCENT = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "\\": "/"}
)
_CONTRACTION = re.compile(r"['’](?:s|re|ve|ll|d|m)$", re.IGNORECASE)
# From the loosest joint to the tightest, so that `src/foo_bar.py` gives `foo_bar.py` and `foo_bar`.
_JOINTS = (
    re.compile(r"[/\\@]|::"),
    re.compile(r"(?<!\d)\.|\.(?!\d)"),
    re.compile(r"[-_]+|['’](?!t$)"),
    re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"),
)

_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = threading.Lock()


def text_terms(text: str) -> list[str]:
    """Every term of a text, with repeats."""
    terms: list[str] = []
    for match in WORD.finditer(text):
        if match.lastgroup:
            run = unicodedata.normalize("NFKC", match[0])
            terms += chain(run, _pairs(run))
        else:
            terms += word_terms(match[0])
    return terms


def query_terms(query: str) -> list[str]:
    """Distinct terms. Single characters of an unspaced script count only when they stand alone."""
    terms: list[str] = []
    for match in WORD.finditer(query):
        if match.lastgroup:
            run = unicodedata.normalize("NFKC", match[0])
            terms += _pairs(run) or [run]
        else:
            terms += word_terms(match[0])
    return list(dict.fromkeys(terms))


def word_terms(word: str) -> tuple[str, ...]:
    """The whole word, then its parts if it is an identifier or a path."""
    if len(word) > LONGEST_IDENTIFIER:
        return (_shorten(fold(word)),)
    return _short_word_terms(word)


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower().replace("\\", "/")
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def title_key(title: str) -> str:
    """Equal for a title and a query that differ only in case, accents or punctuation."""
    words = re.findall(rf"[\w{_MARKS}]+(?:\+\+|#)?", fold(title)) or fold(title).split()
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:32]


@lru_cache(maxsize=50_000)
def _short_word_terms(word: str) -> tuple[str, ...]:
    parts = (fold(part) for part in _parts(_CONTRACTION.sub("", word), _JOINTS))
    stems = (_shorten(_stem(part)) for part in parts if part.strip("_") and part not in STOP_WORDS)
    return tuple(dict.fromkeys(stems))


def _parts(word: str, joints: tuple[re.Pattern[str], ...]) -> Iterator[str]:
    yield word
    for index, joint in enumerate(joints):
        pieces = joint.split(word)
        if len(pieces) > 1:
            for piece in pieces:
                yield from _parts(piece, joints[index + 1 :])
            return


def _stem(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def _shorten(term: str) -> str:
    if len(term) <= LONGEST_TERM:
        return term
    return term[: LONGEST_TERM - 16] + hashlib.sha256(term.encode()).hexdigest()[:16]


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(len(run) - 1)]
