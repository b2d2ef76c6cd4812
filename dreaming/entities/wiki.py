"""The entity wiki that some pages call for. No database, no clock and no language model."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from dreaming.entities.discovery import Entity, find_entities
from dreaming.entities.page import body_of
from dreaming.entities.sources import SourcePage

SHARE_OF_SOURCES = 0.14
# A small wiki may exceed its share, or it would get no entity pages at all.
LEAST_BUDGET = 48_000
MAX_RELATED = 5
_ROOM_FOR_RELATED = 150
_MOST_IN_A_PARAGRAPH = 12


@dataclass(frozen=True)
class EntityPage:
    entity: Entity
    related: tuple[Entity, ...]


def build_wiki(pages: Sequence[SourcePage]) -> list[EntityPage]:
    source_bytes = sum(len(page.body.encode()) for page in pages)
    entities = _within(max(LEAST_BUDGET, SHARE_OF_SOURCES * source_bytes), find_entities(pages))
    shared = _shared_sources(entities)
    return [EntityPage(entity, _related(shared[entity])) for entity in entities]


def _within(budget: float, entities: list[Entity]) -> list[Entity]:
    for count, entity in enumerate(entities):
        body = body_of(entity, link_to=lambda page: f"[[{page.title}]]", related=[])
        budget -= len(body.encode()) + _ROOM_FOR_RELATED
        if budget < 0:
            return entities[:count]
    return entities


def _shared_sources(entities: list[Entity]) -> dict[Entity, dict[Entity, set[str]]]:
    """For each pair, the sources in which one paragraph names both."""
    paragraphs: dict[tuple[SourcePage, int], dict[Entity, None]] = defaultdict(dict)
    for entity in entities:
        for mention in entity.mentions:
            paragraphs[mention.sentence.page, mention.sentence.paragraph][entity] = None
    shared: dict[Entity, dict[Entity, set[str]]] = defaultdict(lambda: defaultdict(set))
    for (page, _), named in paragraphs.items():
        if len(named) <= _MOST_IN_A_PARAGRAPH:
            for one, other in permutations(named, 2):
                shared[one][other].add(page.source)
    return shared


def _related(shared: dict[Entity, set[str]]) -> tuple[Entity, ...]:
    """Those that keep its company most, for how often they are named at all."""

    def closeness(other: Entity) -> tuple[float, str]:
        return -len(shared[other]) / math.sqrt(len(other.mentions)), other.key

    closest = sorted(shared, key=lambda other: (len(shared[other]) < 2, closeness(other)))
    return tuple(sorted(closest[:MAX_RELATED], key=lambda other: other.title.casefold()))
