"""Finding @mentions in text.

A member's handle is their name, or their name and e-mail address where the name is shared.
Handles are compared without letter case or accents.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

# What joins an @ or a name to its neighbour, as in a.b@c, host/@path, @scope/package and @a.com.
_JOINED_BEFORE = re.compile(r"(?:[@/]|\w[.+=%_-])\Z")
_JOINED_AFTER = re.compile(r"[_@]|[./-][A-Za-z0-9]")
_SAME_AS = {"’": "'", "\n": " ", "\t": " "}


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    handle: str


class Handles:
    """Some folded handles, ready to be searched for."""

    def __init__(self, handles: Iterable[str]) -> None:
        self._handles = set(handles)
        self._prefixes = {handle[:n] for handle in self._handles for n in range(len(handle) + 1)}

    def find(self, text: str) -> Iterator[Mention]:
        position = 0
        while (start := text.find("@", position)) >= 0:
            mention = self._longest_at(text, start) if _opens_mention(text, start) else None
            position = mention.end if mention else start + 1
            if mention:
                yield mention

    def _longest_at(self, text: str, start: int) -> Mention | None:
        longest, read = None, ""
        for end in range(start + 2, len(text) + 1):
            read += _fold_character(text[end - 1])
            if read not in self._prefixes:
                break
            if read in self._handles and _closes_mention(text, end):
                longest = Mention(start, end, read)
        return longest


def fold(name: str) -> str:
    return "".join(map(_fold_character, " ".join(name.split())))


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", _SAME_AS.get(character, character).casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _opens_mention(text: str, start: int) -> bool:
    before = text[max(0, start - 2) : start]
    return not _is_inside_word(before[-1:]) and not _JOINED_BEFORE.search(before)


def _closes_mention(text: str, end: int) -> bool:
    return not _is_inside_word(text[end : end + 1]) and not _JOINED_AFTER.match(text, end)


def _is_inside_word(character: str) -> bool:
    # Chinese and Japanese put no spaces round a name.
    return (
        bool(character)
        and unicodedata.category(character)[0] in "LMN"
        and unicodedata.east_asian_width(character) != "W"
    )
