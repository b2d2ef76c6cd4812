"""Where sentences use the names, the longest name winning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dreaming.entities.lexicon import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    can_be_noun,
    can_be_verb,
    is_inflected_verb,
    is_ordinary,
)
from dreaming.entities.names import Basis, Name
from dreaming.entities.prose import Sentence
from dreaming.entities.recurring import opens_clause
from dreaming.entities.words import Word, spelling_of


@dataclass(frozen=True, slots=True)
class Mention:
    name: Name
    sentence: Sentence
    start: int
    end: int

    @property
    def words(self) -> list[Word]:
        return self.sentence.words[self.start : self.end]

    @property
    def before(self) -> list[Word]:
        return self.sentence.words[: self.start]

    @property
    def after(self) -> list[Word]:
        return self.sentence.words[self.end :]

    @property
    def spelling(self) -> str:
        return spelling_of(self.words)

    @property
    def is_modifier(self) -> bool:
        """As in "Redis-based" or "the Redis client", which are about something else."""
        if not self.after:
            return False
        following, *rest = self.after
        if following.gap != " " or not can_be_noun(following.lower):
            return following.gap == "-"
        if following.reads_as_verb or (self.is_plural and can_be_verb(following.lower)):
            return any(word.lower in AUXILIARIES for word in rest[:1])
        return True

    @property
    def is_plural(self) -> bool:
        last = self.words[-1]
        return last.lower.endswith("s") and last.lower != last.key

    @property
    def is_link(self) -> bool:
        return all(word.run.target for word in self.words)

    @property
    def is_plain(self) -> bool:
        """Whether nothing but its spelling ties it to the name."""
        word, *more = self.words
        is_english = all(is_ordinary(each.lower) for each in self.words)
        if self.is_link or word.run.code or not is_english or any(w.capitalised for w in more):
            return False
        return word.text.islower() or (
            word.text.istitle() and opens_clause(self.sentence.words, self.start)
        )


def find_mentions(names: dict[str, Name], sentences: Sequence[Sentence]) -> Iterator[Mention]:
    prefixes = {key[:length] for key in names for length in range(1, len(key) + 1)}
    for sentence in sentences:
        end = 0
        for start, word in enumerate(sentence.words):
            if start < end or word.key not in prefixes:
                continue
            longest_first = reversed(list(_starting_at(start, sentence, names, prefixes)))
            if mention := next(filter(_means_the_name, longest_first), None):
                end = mention.end
                yield mention


def _starting_at(
    start: int, sentence: Sentence, names: dict[str, Name], prefixes: set[str]
) -> Iterator[Mention]:
    key = ""
    for index in range(start, len(sentence.words)):
        word = sentence.words[index]
        key += word.key
        if key not in prefixes or (index > start and not word.joined):
            break
        if key in names:
            yield Mention(names[key], sentence, start, index + 1)


def _means_the_name(mention: Mention) -> bool:
    words = mention.words
    first = words[0]
    if first.gap == "-" and mention.start > 0 and not first.capitalised:
        return False
    if first.gap.endswith(("/", "@", "#")) and not first.capitalised:
        return False
    if [word.lower for word in mention.after[:2]] == ["et", "al"]:
        return False
    if mention.name.basis is Basis.IDENTIFIER:
        return len(words) == 1 and (first.run.code or not first.text.isalpha())
    if len(words) > 1:
        return not ({first.lower, words[-1].lower} & FUNCTION_WORDS or _ends_in_its_verb(mention))
    return not is_ordinary(first.lower) or _ordinary_word_is_the_name(mention)


def _ends_in_its_verb(mention: Mention) -> bool:
    """Tells "Acme supports tables" from Acme Support."""
    *_, subject, last = mention.words
    return (
        subject.capitalised
        and last.text.islower()
        and is_inflected_verb(last.lower)
        and not mention.name.spelling.lower().endswith(last.lower)
        and not any(can_be_verb(word.lower) for word in mention.after[:1])
    )


def _ordinary_word_is_the_name(mention: Mention) -> bool:
    """Tells the tool Puppet from a puppet, and the page Search from "search the logs"."""
    [word] = mention.words
    spelling = mention.name.spelling
    if spelling.isupper() or spelling[1:] != spelling[1:].lower():
        return word.text.removesuffix("s") == spelling.removesuffix("s")
    if word.run.target and word.run.text.strip() == word.text:
        return True
    if word.capitalised:
        return not opens_clause(mention.sentence.words, mention.start) or _is_subject(mention)
    if not mention.name.homes or word.run.code or mention.is_modifier:
        return False
    follows_determiner = mention.start > 0 and mention.before[-1].lower in DETERMINERS
    is_gerund = spelling.endswith("ing")
    return follows_determiner or is_gerund or not can_be_verb(word.lower)


def _is_subject(mention: Mention) -> bool:
    if not can_be_verb(mention.words[0].lower):
        return True
    return any(word.reads_as_verb for word in mention.after[:1])
