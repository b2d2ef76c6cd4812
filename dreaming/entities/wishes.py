"""What people have said about a space's entities: their rulings, and the dreaming brief."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from dreaming.entities.generic import is_common, is_generic
from dreaming.entities.phrases import KnownNames, phrases_in
from dreaming.entities.prose import words_in
from dreaming.entities.words import key_of
from kb.markup.sentences import sentences

_LEAVES_OUT = re.compile(r"\W*(ignore|skip|leave out|no pages? (for|about|on))\b:?", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r"[,;]|\b(?:and|or)\b")


@dataclass(frozen=True)
class Brief:
    # The keys of the things that it names, and of those that it says to ignore.
    named: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()
    # Sentences with these folded words are quoted before others.
    words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Wishes:
    """All by key."""

    # With the spelling that was pinned.
    pinned: Mapping[str, str] = field(default_factory=dict)
    banned: frozenset[str] = frozenset()
    # Names that stand for themselves, whatever they look like a variant of.
    split: frozenset[str] = frozenset()
    # From a name to the one that it stands for.
    merged: Mapping[str, str] = field(default_factory=dict)
    brief: Brief = Brief()

    def refuses(self, key: str) -> bool:
        return key in self.banned or (key in self.brief.ignored and key not in self.pinned)

    def refuses_any(self, key: str, title: str) -> bool:
        return self.refuses(key) or self.refuses(key_of(words_in(title)))


def read_brief(text: str) -> Brief:
    named: set[str] = set()
    ignored: set[str] = set()
    topics: set[str] = set()
    for sentence in (each for line in text.splitlines() for each in sentences(line)):
        if refusal := _LEAVES_OUT.match(sentence):
            for name in map(words_in, _BETWEEN_NAMES.split(sentence[refusal.end() :])):
                ignored.add(key_of(name[1:] if name and name[0].lower == "the" else name))
        elif words := words_in(sentence):
            named.update(key_of(words[a:b]) for a, b in phrases_in(words, None, KnownNames()))
            topics.update(word.key for word in words if not is_generic(word.key))
    wanted = frozenset(key for key in named - ignored if not is_common(key))
    return Brief(wanted, frozenset(ignored - {""}), frozenset(topics))
