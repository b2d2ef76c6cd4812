"""The entities that one keeps company with, each with a sentence that names both."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from dreaming.entities.catalogue import Candidate
from dreaming.entities.discovery import Entity
from dreaming.entities.facts import Fact
from dreaming.entities.lexicon import is_ordinary
from dreaming.entities.outline import repeats

MAX_RELATED = 3
_WEAKEST = 2.0
_WIDESPREAD = 80


@dataclass(frozen=True)
class Relation:
    other: Candidate
    fact: Fact


def companions(entity: Entity, by_key: Mapping[str, Candidate]) -> dict[Candidate, list[Fact]]:
    """`by_key` has the candidates that have a page. Their facts come best first."""
    shared: dict[Candidate, list[Fact]] = defaultdict(list)
    for fact in entity.facts:
        own = fact.use.key if fact.use else ""
        for use in fact.passage.uses:
            other = by_key.get(use.key)
            # "Virtual environment" holds "environment", which is no second thing.
            if (
                other
                and other is not entity.candidate
                and own not in use.key
                and use.key not in own
            ):
                shared[other].append(fact)
    return shared


def relations_of(entity: Entity, by_key: Mapping[str, Candidate]) -> list[Relation]:
    """Those that it meets most, for how often they are named at all."""
    shared = companions(entity, by_key)

    def distance(other: Candidate) -> tuple[float, str]:
        return -len({f.page.source for f in shared[other]}) / math.sqrt(len(other.signs)), other.key

    def is_telling(other: Candidate) -> bool:
        """What is named all over the space, or is an everyday word, may be met by chance."""
        together = len({fact.page.source for fact in shared[other]})
        is_everywhere = len(other.signs) > max(_WIDESPREAD, 5 * len(entity.candidate.signs))
        is_word = is_ordinary(other.key) and len(other.signs) > 10
        return not is_everywhere and together > is_word

    shown = entity.outline.facts
    # Failing a fresh sentence, one from the page's groups moves here.
    listed = {fact for group in entity.outline.groups.values() for fact in group}
    relations: list[Relation] = []
    for other in sorted(filter(is_telling, shared), key=distance):
        good = [fact for fact in shared[other] if fact.score >= _WEAKEST]
        fresh = next((fact for fact in good if not repeats(fact, shown)), None)
        if fact := fresh or next((fact for fact in shared[other] if fact in listed), None):
            listed.discard(fact)
            relations.append(Relation(other, fact))
            shown.append(fact)
        if len(relations) == MAX_RELATED:
            break
    return relations
