"""Which of the library's titles a text names without linking to them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

_WORD = re.compile(r"\w+")
_SHORTEST_TITLE = 3


class TitleFinder:
    def __init__(self, titles: Mapping[str, str]) -> None:
        """`titles` are by page id."""
        self._by_longest_word: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for page_id, title in titles.items():
            words = _WORD.findall(title.casefold())
            if len(title) >= _SHORTEST_TITLE and any(map(str.isalpha, title)) and words:
                phrase = f" {' '.join(words)} "
                self._by_longest_word[max(words, key=len)].append((page_id, title, phrase))

    def pages_named_in(self, text: str) -> Iterator[str]:
        if not self._by_longest_word:
            return
        words = _WORD.findall(text.casefold())
        spaced = f" {' '.join(words)} "
        for word in sorted(self._by_longest_word.keys() & words):
            for page_id, title, phrase in self._by_longest_word[word]:
                if _is_used_as_a_name(title, text) if phrase == f" {word} " else phrase in spaced:
                    yield page_id


def _is_used_as_a_name(title: str, text: str) -> bool:
    """In the middle of a sentence, Redis keeps its capital and Overview does not."""
    pattern = rf"(?<=[a-z,] ){re.escape(title)}(?!\w| [A-Z])"
    return not title.islower() and re.search(pattern, text) is not None
