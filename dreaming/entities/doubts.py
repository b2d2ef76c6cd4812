"""Pairs of entity pages that may be about one thing. A person decides."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dreaming.entities.lexicon import FUNCTION_WORDS, is_ordinary
from dreaming.entities.names import key_for

_SPELLING = [(r"[\W_]", ""), (r"is(e|ing|ation)", r"iz\1"), ("our", "or"), (r"(\w)\1", r"\1")]


class Doubt(NamedTuple):
    # Both are titles.
    staying: str
    absorbed: str
    reason: str
    score: float


def doubts_among(aliases: Mapping[str, Sequence[str]]) -> list[Doubt]:
    """Takes each page's aliases by its title. The likeliest come first."""
    titles = sorted(aliases)
    # A term in lower case has that spelling as an alias, which a name does not.
    names = {key_for(title): title for title in titles if title.lower() not in aliases[title]}
    found = [*_spelt_alike(titles), *_initials(titles), *_shortened(titles, names)]
    found += _contracted(titles)
    return sorted(found, key=lambda doubt: -doubt.score)


def _spelt_alike(titles: Sequence[str]) -> Iterator[Doubt]:
    first: dict[str, str] = {}
    for title in titles:
        outline = key_for(title)
        for pattern, replacement in _SPELLING:
            outline = (
                re.sub(pattern, replacement, outline)
                if not re.search(r"[\d+#]", title)
                else outline
            )
        if len(outline) > 5 and (other := first.setdefault(outline, title)) != title:
            yield Doubt(other, title, f"“{title}” is spelt almost like “{other}”.", 0.7)


def _initials(titles: Sequence[str]) -> Iterator[Doubt]:
    for title in titles:
        words = [word for word in re.split(r"[ -]", title) if word.lower() not in FUNCTION_WORDS]
        initials = "".join(word[:1] for word in words).upper()
        if len(initials) > 2 and initials in titles:
            yield Doubt(title, initials, f"“{initials}” may stand for “{title}”.", 0.6)


def _contracted(titles: Sequence[str]) -> Iterator[Doubt]:
    """Like "stdlib" beside "Standard library": three letters or more from each of two words."""
    coined = [one for one in titles if one.isalpha() and not is_ordinary(one.lower())]
    for title in titles:
        if len(words := title.lower().split()) == 2:
            for short in coined:
                halves = ((short[:cut], short[cut:]) for cut in range(3, len(short) - 2))
                if any(all(map(_abbreviates, pair, words)) for pair in halves):
                    yield Doubt(title, short, f"“{short}” may be short for “{title}”.", 0.5)


def _abbreviates(part: str, word: str) -> bool:
    letters = iter(word)
    return part[0].lower() == word[0] and all(letter in letters for letter in part.lower())


def _shortened(titles: Sequence[str], names: Mapping[str, str]) -> Iterator[Doubt]:
    """ "Sync" beside "Acme Sync" or "Ada" beside "Ada King", if no other name has that part."""
    longer: dict[str, list[tuple[str, bool]]] = defaultdict(list)
    for title in titles:
        first, *rest = words = title.split()
        if rest and first[0].isupper() and words[-1].istitle():
            last = key_for(words[-1])
            longer[last].append((title, True))
            # Beside "Acme Sync" and "Sync", "Acme" is the maker.
            longer[key_for(first)].append((title, last not in names))
        elif "." in title and not rest:
            longer[key_for(title.rpartition(".")[2])].append((title, True))
    for key, [(title, is_likely), *rivals] in longer.items():
        if key in names and is_likely and not rivals:
            yield Doubt(title, names[key], f"“{names[key]}” may be short for “{title}”.", 0.4)
