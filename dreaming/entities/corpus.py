"""A space as the rules see it: its pages, and what was read from each."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from dreaming.entities.names import name_in
from dreaming.entities.prose import words_in
from dreaming.entities.reading import Index, Passage
from dreaming.entities.sources import SourcePage
from dreaming.entities.words import key_of, spelling_of


@dataclass(frozen=True)
class Corpus:
    pages: Sequence[SourcePage]
    # Both by page id. Passages are large, so they are fetched only for the pages that are needed.
    indexes: Mapping[str, Index]
    passages_of: Callable[[Collection[str]], Mapping[str, list[Passage]]]

    @cached_property
    def source_count(self) -> int:
        return len({page.source for page in self.pages})

    @cached_property
    def size(self) -> int:
        return sum(page.size for page in self.pages)


def long_names(titles: Iterable[str], *, as_typed: Iterable[str] = ()) -> dict[str, str]:
    """The names of several words, by key. What a person typed is a name, whatever its shape."""
    phrases = [*map(name_in, titles), *map(words_in, as_typed)]
    return {key_of(words): spelling_of(words) for words in phrases if len(words) > 1}
