"""Sentences as words, each with what its spelling and markup say about it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dreaming.entities.lexicon import fold, is_inflected_verb, is_ordinary

# These scripts put no space between words, so names in them are matched by character.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]"
_WORD = re.compile(
    rf"[{_UNSPACED}]|({_LETTER}+(?:(?:[.&]|['’](?!s\b)){_LETTER}+)*(?:\+\+|#(?!\w))?)(?:['’]s\b)?"
)


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of a sentence under one kind of markup."""

    text: str
    code: bool = False
    emphasised: bool = False
    # Where the link leads, if this is a link's label.
    target: str = ""


@dataclass(slots=True)
class Word:
    text: str
    lower: str
    key: str
    # What stands between this word and the one before.
    gap: str
    run: Run

    @property
    def joined(self) -> bool:
        """Whether one name can hold both this word and the one before."""
        return self.gap in (" ", "-", "")

    @property
    def capitalised(self) -> bool:
        return self.text != self.text.lower()

    @property
    def is_plural(self) -> bool:
        return self.lower.endswith("s") and self.lower != self.key

    @property
    def is_english(self) -> bool:
        """An everyday word as it is written here, unlike "redis", "gRPC" or any code."""
        return not self.run.code and is_ordinary(self.lower) and self.text[1:] == self.lower[1:]

    @property
    def reads_as_verb(self) -> bool:
        """Like "stores" or "is", or like "dedupes", which the dictionary lacks."""
        if is_ordinary(self.lower):
            return is_inflected_verb(self.lower)
        return self.text.islower() and not self.run.code and self.text.endswith(("s", "ed"))


def words_of(runs: Iterable[Run]) -> list[Word]:
    words: list[Word] = []
    gap = ""
    for run in runs:
        if run.code:
            words.append(Word(run.text, run.text.lower(), _code_key(run.text), gap, run))
            gap = ""
            continue
        end = 0
        for match in _WORD.finditer(run.text):
            text = match[1] or match[0]
            gap += run.text[end : match.start()]
            words.append(Word(text, text.lower().replace("’", "'"), fold(text), gap, run))
            gap, end = "", match.start() + len(text)
        gap += run.text[end:]
    return words


def key_of(words: Sequence[Word]) -> str:
    """The same for "tool loop", "Tool-Loops" and "ToolLoop"."""
    return "".join(word.key for word in words)


def _code_key(code: str) -> str:
    if code.startswith("-"):
        return code
    code = code.removeprefix("@")
    # `map()` is a function, and has nothing to do with a map.
    if not is_ordinary(code.removesuffix("()").lower()):
        code = code.removesuffix("()")
    return "".join(map(fold, code.split("-")))


def spelling_of(words: Sequence[Word]) -> str:
    return words[0].text + "".join(word.gap + word.text for word in words[1:])
