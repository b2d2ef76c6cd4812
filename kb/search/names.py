"""What pages are called, and where a text uses those names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile

from kb.search.languages import STOP_WORDS
from kb.search.terms import WORD, bare_words, title_key

LONGEST_NAME_IN_WORDS = 12
# "Mercury (planet)" is spoken of as "Mercury".
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_SENTENCE_END = re.compile(r"[.?!:\n]")
_IDENTIFIER = re.compile(r"[^\W\d_]{2}(?:[_./]|::)[^\W\d_]{2}")
_JOINING_WORDS = frozenset({"of", "the", "da", "de", "del", "la", "van", "von"})


class Names:
    """Only ever added to, so that queries can read it while an index grows."""

    def __init__(self) -> None:
        self.titled: dict[str, list[int]] = {}
        self.called: dict[str, list[int]] = {}
        self.of_page: dict[int, list[str]] = {}
        # The words of all names, to correct typing against.
        self.words: list[str] = []
        self._known_words: set[str] = set()
        self._longest_from: dict[str, int] = {}

    def add(self, slot: int, title: str, aliases: Sequence[str]) -> None:
        key = title_key(title)
        self.titled.setdefault(key, []).append(slot)
        short = _QUALIFIER.sub("", title)
        keys = [key, *map(title_key, aliases), *([title_key(short)] if short != title else [])]
        self.of_page[slot] = list(dict.fromkeys(filter(None, keys)))
        for name in self.of_page[slot]:
            self.called.setdefault(name, []).append(slot)
            words = name.split()
            self._longest_from[words[0]] = max(len(words), self._longest_from.get(words[0], 0))
            new = set(words) - self._known_words
            self._known_words |= new
            self.words += sorted(new)

    def used_in(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each name that is not part of a longer one, and whether it is written as a name."""
        words, covered = bare_words(text), 0
        marked = {word for name in proper_names(text) for word in bare_words(name)}
        for start, word in enumerate(words):
            longest = min(self._longest_from.get(word, 0), LONGEST_NAME_IN_WORDS)
            for end in range(min(start + longest, len(words)), max(start, covered), -1):
                if (name := " ".join(words[start:end])) in self.called:
                    covered = end
                    yield name, any(one in marked or _is_caseless(one) for one in words[start:end])
                    break


@lru_cache(maxsize=16)
def proper_names(text: str) -> list[str]:
    """Runs of capitalised words, and identifiers. A sentence's first word alone is not one."""
    run: list[str] = []
    names, opens_sentence, end = [], True, 0
    for match in WORD.finditer(text):
        word, gap = match[0], text[end : match.start()]
        is_first, end = not end or bool(_SENTENCE_END.search(gap)), match.end()
        is_marked = not word.islower() and not word.isdigit() and not match.lastgroup
        if run and not (gap == " " and (is_marked or word in _JOINING_WORDS)):
            names.append(_trimmed(run, opens_sentence))
            run = []
        if _IDENTIFIER.search(word):
            names.append(word)
        if run or is_marked:
            opens_sentence = opens_sentence if run else is_first
            run.append(word)
    names.append(_trimmed(run, opens_sentence))
    return list(dict.fromkeys(filter(None, names)))


def is_particular(name: str) -> bool:
    """False for a bare abbreviation, such as API or DNA, which is more often a topic."""
    words = name.split()
    return any(word.istitle() and word.isalpha() for word in words) or bool(
        _IDENTIFIER.search(name)
    )


def _trimmed(run: list[str], opens_sentence: bool) -> str:
    while run and run[-1] in _JOINING_WORDS:
        run = run[:-1]
    if opens_sentence and len(run) == 1 and run[0].istitle():
        return ""
    return " ".join(dropwhile(lambda word: word.lower() in STOP_WORDS, run))


def _is_caseless(word: str) -> bool:
    return word == word.upper()
