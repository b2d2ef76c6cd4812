"""Text to the terms that it is indexed and searched by."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

from kb.search.languages import DEFAULT_LANGUAGE, is_stop_word, stem

# Anything longer is data, such as Base64, and has no parts worth finding.
LONGEST_IDENTIFIER = 300
_MOST_CHUNKS_KEPT = 50_000
_LONGEST_CHUNK_KEPT = 40

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts whose spaces do not mark off words.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u309a\u30a1-\u30fa\u30fc\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
# `\w` leaves out combining accents and the vowel signs of Hebrew, Arabic and Indic scripts.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTERS = rf"(?>[^\W{_UNSPACED}]++|[{_MARKS}]++)++"
WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|{_LETTERS}(?>(?:::|[-./\\@'’]){_LETTERS})*+(?:\+\+|#(?!\w))?"
)
# The Cyrillic short i is a letter of its own, which stemmers must see.
_ACCENT = re.compile("(?!(?<=и)\u0306)[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f]")
_BARE_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+(?:\+\+|#(?!\w))?")
# Most text is like these, and their plainer patterns are several times as fast.
_PLAIN_WORDS = re.compile(r"[A-Za-z ]*")
_BARE_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#(?!\w))?", re.ASCII)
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


def text_terms(text: str, language: str = DEFAULT_LANGUAGE) -> list[str]:
    """Every term of a text, with repeats."""
    return list(chain.from_iterable(terms_by_chunk(text.split(), language)))


def terms_by_chunk(chunks: Iterable[str], language: str) -> Iterator[tuple[str, ...]]:
    """No word spans a space, and most of what stands between two has been seen before."""
    return map(_known_chunks(language).__getitem__, chunks)


def query_terms(query: str, language: str = DEFAULT_LANGUAGE) -> list[str]:
    """Distinct terms. Single characters of an unspaced script count only when they stand alone."""
    terms: list[str] = []
    for match in WORD.finditer(query):
        if match.lastgroup:
            run = unicodedata.normalize("NFKC", match[0])
            terms += _pairs(run) or [run]
        else:
            terms += word_terms(match[0], language)
    return list(dict.fromkeys(terms))


def smallest_terms(phrase: str, language: str = DEFAULT_LANGUAGE) -> list[str]:
    """The terms that any text with this phrase has, even as part of a longer path."""
    if _PLAIN_WORDS.fullmatch(phrase):
        return list(dict.fromkeys(text_terms(phrase.lower(), language)))
    words = [match[0] for match in WORD.finditer(phrase)]
    # `GitHub` must find `github`, so a change of case does not end a part here.
    for joint in _JOINTS[:-1]:
        words = [part for word in words for part in _split_unless_data(word, joint)]
    wholes = (query_terms(fold(word), language) for word in words)
    return list(dict.fromkeys(chain.from_iterable(wholes)))


def word_terms(word: str, language: str = DEFAULT_LANGUAGE) -> tuple[str, ...]:
    """The whole word, then its parts if it is an identifier or a path."""
    if len(word) > LONGEST_IDENTIFIER:
        return (fold(word),)
    return _short_word_terms(word, language)


@lru_cache(maxsize=100_000)
def term_number(term: str) -> int:
    """What the index holds in a term's place."""
    return number_of(term)


def number_of(text: str) -> int:
    """A hash that fits PostgreSQL's bigint."""
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower().replace("\\", "/")
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def bare_words(text: str) -> list[str]:
    """Without case, accents or punctuation. Each character of an unspaced script is a word."""
    folded = fold(text)
    return (_BARE_ASCII_WORD if folded.isascii() else _BARE_WORD).findall(folded)


def title_key(title: str) -> str:
    """Equal for a title and a query that differ only in case, accents or punctuation."""
    return " ".join(bare_words(title) or fold(title).split())


class _Chunks(dict[str, tuple[str, ...]]):
    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if len(self) > _MOST_CHUNKS_KEPT:
            self.clear()
        terms = tuple(_chunk_terms(chunk, self._language))
        if len(chunk) <= _LONGEST_CHUNK_KEPT:
            self[chunk] = terms
        return terms


_known_chunks = cache(_Chunks)


def _chunk_terms(chunk: str, language: str) -> Iterator[str]:
    for match in WORD.finditer(chunk):
        if match.lastgroup:
            run = unicodedata.normalize("NFKC", match[0])
            yield from chain(run, _pairs(run))
        else:
            yield from word_terms(match[0], language)


@lru_cache(maxsize=50_000)
def _short_word_terms(word: str, language: str) -> tuple[str, ...]:
    if word.isascii() and word.isalpha() and word[1:].islower():
        lower = word.lower()
        return () if is_stop_word(lower, language) else (stem(lower, language),)
    parts = (fold(part) for part in _parts(_CONTRACTION.sub("", word), _JOINTS))
    kept = (part for part in parts if part.strip("_") and not is_stop_word(part, language))
    return tuple(dict.fromkeys(stem(part, language) for part in kept))


def _parts(word: str, joints: tuple[re.Pattern[str], ...]) -> Iterator[str]:
    yield word
    for index, joint in enumerate(joints):
        pieces = joint.split(word)
        if len(pieces) > 1:
            for piece in pieces:
                yield from _parts(piece, joints[index + 1 :])
            return


def _split_unless_data(word: str, joint: re.Pattern[str]) -> list[str]:
    return [word] if len(word) > LONGEST_IDENTIFIER else joint.split(_CONTRACTION.sub("", word))


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(len(run) - 1)]
