"""Finding the names of entity pages in running text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

# These scripts put no space between words, so a name may start at any character.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]"
_WORD_START = re.compile(rf"[{_UNSPACED}]|(?<!{_LETTER})(?<![-./@#]){_LETTER}+")
_GOES_ON = re.compile(rf"[-./]?{_LETTER}")
_UNSPACED_END = re.compile(rf"[{_UNSPACED}]$")


@dataclass(frozen=True)
class NamedEntity:
    url: str
    names: tuple[str, ...]
    # Its name is an everyday word unless it is written as code, like `with`.
    is_code_only: bool = False


class EntityNames:
    """A name of several words matches in any letter case, and a single word as it is spelt."""

    def __init__(self, entities: Iterable[NamedEntity] = ()) -> None:
        self._in_code: dict[str, str] = {}
        self._by_first_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        named = ((name, entity) for entity in entities for name in entity.names)
        for name, entity in sorted(named, key=lambda pair: (-len(pair[0]), pair[1].url)):
            self._in_code.setdefault(name.removesuffix("()"), entity.url)
            if not entity.is_code_only and (first := _WORD_START.match(name)):
                self._by_first_word[first[0].lower()].append((name, entity.url))

    def __bool__(self) -> bool:
        return bool(self._in_code)

    def url_of_code(self, code: str) -> str | None:
        return self._in_code.get(code.removesuffix("()"))

    def mentions_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, the end and the page's address. The longest name wins."""
        end = 0
        for word in _WORD_START.finditer(text):
            if (start := word.start()) < end:
                continue
            for name, url in self._by_first_word.get(word[0].lower(), ()):
                if _is_at(name, text, start):
                    yield start, (end := start + len(name)), url
                    break


def _is_at(name: str, text: str, start: int) -> bool:
    written = text[start : start + len(name)]
    is_same = written.lower() == name.lower() if " " in name else written == name
    return is_same and bool(
        _UNSPACED_END.search(name) or not _GOES_ON.match(text, start + len(name))
    )
