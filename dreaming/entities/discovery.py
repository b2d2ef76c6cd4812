"""From a space's pages to the things that several of them discuss."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dreaming.digests import digest
from dreaming.entities.mentions import Mention, find_mentions
from dreaming.entities.names import Basis, Name
from dreaming.entities.prose import Sentence, sentences_of
from dreaming.entities.recurring import recurring_names
from dreaming.entities.short_forms import merge_unbranded, with_long_forms
from dreaming.entities.sources import SourcePage
from dreaming.entities.spellings import aliases_for, title_for
from dreaming.entities.standalone import stands_alone, without_boilerplate
from dreaming.entities.statements import choose_statements
from dreaming.entities.titles import alias_names, link_names, title_names
from dreaming.entities.weighing import Statement, weigh

MAX_STATEMENTS = 8
# Among this many sources, names recur by chance, so a page must also have something to say.
_MANY_SOURCES = 15
_LEAST_SUBSTANCE = 4.5
_WIDESPREAD = 30


@dataclass(frozen=True, eq=False)
class Entity:
    key: str
    title: str
    aliases: tuple[str, ...]
    # The library pages that bear its name.
    homes: tuple[SourcePage, ...]
    statements: tuple[Statement, ...]
    mentions: tuple[Mention, ...]
    # Decides which entities get a page when not all can.
    worth: float

    @property
    def lead(self) -> Statement | None:
        """The statement that says what the thing is."""
        return self.statements[0] if self.statements[0].definition else None

    @property
    def identity(self) -> str:
        return digest(self.key)

    @property
    def evidence(self) -> str:
        """Changes when what the page cites does."""
        cited = (statement.sentence for statement in self.statements)
        return digest(sorted((s.page.id, s.page.superseded, s.quote) for s in cited))


def find_entities(pages: Sequence[SourcePage]) -> list[Entity]:
    """The worthiest first."""
    # Every later tie is settled by this order, so ids and row order decide nothing.
    ordered = sorted(pages, key=lambda p: (p.title, p.body, p.superseded, p.kind, p.aliases))
    sentences = without_boilerplate([s for page in ordered for s in sentences_of(page)])
    quotable = [sentence for sentence in sentences if stands_alone(sentence)]
    names = _names(ordered, sentences, quotable)
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for mention in find_mentions(names, quotable):
        mentions[mention.name.entity].append(mention)
    merge_unbranded(names, mentions)
    source_count = len({page.source for page in pages})
    entities = (_entity(names[key], found, source_count) for key, found in mentions.items())
    return sorted(filter(None, entities), key=lambda entity: (-entity.worth, entity.key))


def _names(
    pages: list[SourcePage], sentences: list[Sentence], quotable: list[Sentence]
) -> dict[str, Name]:
    titles = title_names(pages)
    names = link_names(quotable) | recurring_names(sentences) | alias_names(pages, titles) | titles
    return with_long_forms(names, sentences)


def _entity(name: Name, mentions: list[Mention], source_count: int) -> Entity | None:
    if name.homes and _is_everyday_language(name, mentions, source_count):
        mentions = [mention for mention in mentions if not mention.is_plain]
    sources = _sources(mentions) - {home.source for home in name.homes}
    if len(sources) < 2:
        return None
    limit = min(MAX_STATEMENTS, 4 + len(sources).bit_length())
    statements = choose_statements(mentions, name.homes, limit)
    if not _is_discussed(name, statements, source_count):
        return None
    title = title_for(name, mentions)
    has_lead = bool(statements[0].definition)
    return Entity(
        key=name.key,
        title=title,
        aliases=aliases_for(title, name, mentions),
        homes=name.homes,
        statements=tuple(statements),
        mentions=tuple(mentions),
        worth=math.log2(len(sources)) + _substance(statements) / 3 + has_lead + bool(name.homes),
    )


def _sources(mentions: Iterable[Mention]) -> set[str]:
    return {mention.sentence.page.source for mention in mentions}


def _is_everyday_language(name: Name, mentions: list[Mention], source_count: int) -> bool:
    """Whether a word like "evaluation" is mostly used without the page of that title in mind."""
    plain = _sources(mention for mention in mentions if mention.is_plain)
    marked = _sources(m for m in mentions if not m.is_plain and m.sentence.page not in name.homes)
    if len(plain) <= 5 or len(marked) >= len(plain) / 5:
        return False
    if len(plain) > max(_WIDESPREAD, source_count / 8):
        return True
    at_home = (weigh(m, name.homes) for m in mentions if m.sentence.page in name.homes)
    is_defined = any(statement and statement.definition for statement in at_home)
    return not is_defined and name.spelling.isalpha()


def _is_discussed(name: Name, statements: list[Statement], source_count: int) -> bool:
    own = {home.source for home in name.homes}
    cited = {statement.sentence.page.source for statement in statements} - own
    is_a_subject = any(statement.is_subject for statement in statements)
    if len(cited) < 2 or (name.basis is Basis.LINK_LABEL and not is_a_subject):
        return False
    if source_count >= _MANY_SOURCES and _substance(statements) + len(cited) / 2 < _LEAST_SUBSTANCE:
        return False
    # Two passing mentions of a name that no page bears are not yet a discussion.
    return bool(own) or is_a_subject or len(statements) > 2


def _substance(statements: list[Statement]) -> float:
    return sum(sorted((statement.score for statement in statements), reverse=True)[:3])
