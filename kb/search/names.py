"""What pages are called, and where a text uses those names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count, dropwhile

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
        # Each name's first word, its first two, and so on.
        self._beginnings: set[str] = set()

    def add(self, slot: int, title: str, aliases: Sequence[str]) -> None:
        key = title_key(title)
        self.titled.setdefault(key, []).append(slot)
        short = _QUALIFIER.sub("", title)
        keys = [key, *map(title_key, aliases), *([title_key(short)] if short != title else [])]
        self.of_page[slot] = list(dict.fromkeys(filter(None, keys)))
        for name in self.of_page[slot]:
            self.called.setdefault(name, []).append(slot)
            words = name.split()
            if len(words) <= LONGEST_NAME_IN_WORDS:
                self._beginnings.update(accumulate(words, "{} {}".format))
            new = set(words) - self._known_words
            self._known_words |= new
            self.words += sorted(new)

    def used_in(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each name that is not part of a longer one, and whether it is written as a name."""
        words, covered = bare_words(text), 0
        marked = set(bare_words(" ".join(proper_names(text))))
        for start in compress(count(), map(self._beginnings.__contains__, words)):
            if (end := self._end_of_name(words, start)) > covered:
                name, covered = words[start:end], end
                yield " ".join(name), any(one in marked or _is_caseless(one) for one in name)

    def _end_of_name(self, words: list[str], start: int) -> int:
        """Of the longest that starts here, or 0."""
        found, phrase, end = 0, words[start], start + 1
        while phrase in self._beginnings:
            found = end if phrase in self.called else found
            if end == len(words):
                break
            phrase, end = f"{phrase} {words[end]}", end + 1
        return found


@lru_cache(maxsize=16)
def proper_names(text: str) -> list[str]:
    """Runs of capitalised words, and identifiers. A sentence's first word alone is not one."""
    run: list[str] = []
    names, opens_sentence, end = [], True, 0
    for match in WORD.finditer(text):
        word = match[0]
        if not run and word.islower() and word.isalpha():
            end = match.end()
            continue
        gap = text[end : match.start()]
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
