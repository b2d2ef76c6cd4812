"""From a candidate to an entity: what its sources say of it, if they say enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dreaming.digests import digest
from dreaming.entities.catalogue import Candidate
from dreaming.entities.facts import (
    Concordance,
    Fact,
    Nature,
    Sighting,
    is_one_of_a_kind,
    means_the_thing,
    most_typical_first,
    nature_of,
    sources_of,
)
from dreaming.entities.leads import lead_of
from dreaming.entities.lexicon import is_ordinary
from dreaming.entities.merit import (
    MANY_SOURCES,
    VERY_MANY_SOURCES,
    is_a_thing,
    is_plain_word,
    needs_defining,
    says_enough,
    worth_of,
)
from dreaming.entities.outline import FAIR, Outline, outline_of
from dreaming.entities.reading import Role, Sign
from dreaming.entities.sources import SourcePage
from dreaming.entities.spellings import names_for
from dreaming.entities.wishes import Brief

_MOST_FACTS = 9
_MOST_FURTHER = 4
_WANTED_WORTH = 100


@dataclass(frozen=True, eq=False)
class Entity:
    candidate: Candidate
    title: str
    aliases: list[str]
    nature: Nature
    outline: Outline
    # All that its sources say, best first.
    facts: list[Fact]
    # Pages whose titles name it, and that the outline does not show.
    further: list[SourcePage]
    # Decides which entities get a page when not all can.
    worth: float

    @property
    def identity(self) -> str:
        return self.candidate.identity

    @property
    def evidence(self) -> str:
        """Changes when what the page cites does."""
        facts = self.outline.facts
        return digest(sorted((f.page.id, f.page.superseded, f.passage.quote) for f in facts))


def entity_of(
    candidate: Candidate, concordance: Concordance, brief: Brief, source_count: int
) -> Entity | None:
    if not (sightings := concordance.sightings(candidate)):
        return None
    nature = nature_of([use for _, _, use in sightings])
    sightings = [sighting for sighting in sightings if means_the_thing(sighting[2], nature)]
    is_unique = not is_ordinary(candidate.key) and is_one_of_a_kind([s[2] for s in sightings])
    scored = (_scored(sighting, candidate, nature, brief, is_unique) for sighting in sightings)
    facts = most_typical_first(sorted(scored, key=lambda fact: -fact.score))
    is_wanted = candidate.is_pinned or candidate.is_in_brief
    if not (is_wanted or is_a_thing(candidate, nature, facts)):
        return None
    in_title = Sign.ENDS_TITLE_PHRASE if is_ordinary(candidate.key) else Sign.IN_TITLE
    about = _pages_about(candidate, facts, in_title)
    if nature is not Nature.TERM and is_ordinary(candidate.key):
        # A title's "generic" need not be the class `Generic`.
        speaking = {*candidate.homes, *(fact.page for fact in facts if fact.score >= FAIR)}
        about = [page for page in about if page in speaking]
    openings = [Fact(page, one) for page in about if (one := concordance.opening_of(page))]
    outline = outline_of(
        lead_of(candidate, nature, facts, openings),
        facts,
        openings,
        room=min(_MOST_FACTS, 4 + len(sources_of(facts)).bit_length()),
        least=_least_score(facts, source_count),
    )
    if len(sources_of(outline.facts)) < 2:
        return None
    is_unclear = bool(facts) and not outline.lead and needs_defining(candidate, nature, facts)
    is_enough = (
        says_enough(candidate, nature, outline, source_count)
        and (source_count < MANY_SOURCES or not is_unclear)
        and (source_count < VERY_MANY_SOURCES or len(sources_of([*facts, *openings])) > 2)
    )
    if not (is_wanted or is_enough):
        return None
    title, aliases = names_for(candidate, [use for _, _, use in sightings], nature)
    listed = {
        *candidate.homes,
        *(f.page for f in outline.decisions),
        *(f.page for _, f in outline.timeline),
    }
    further = [page for page in about if page not in listed][:_MOST_FURTHER]
    worth = worth_of(candidate, nature, outline, facts) + _WANTED_WORTH * is_wanted
    return Entity(candidate, title, aliases, nature, outline, facts, further, round(worth, 2))


def _scored(
    sighting: Sighting, candidate: Candidate, nature: Nature, brief: Brief, is_unique: bool
) -> Fact:
    page, passage, use = sighting
    is_about_it = bool(candidate.signs[page] & Sign.IN_TITLE.value)
    # "The scheduler" is some scheduler that an earlier sentence brought in.
    is_one_instance = nature is Nature.TERM and use.article == "the" and not is_unique
    is_a_word = nature is Nature.TERM and is_ordinary(candidate.key)
    fact = Fact(page, passage, use)
    score = (
        use.score
        + 0.8 * is_about_it
        + 0.7 * (page in candidate.homes)
        + 0.7 * (use.role == Role.DEFINED)
        + 0.5 * use.is_link
        # What means one thing wherever it stands is told of even by a passing mention.
        + 0.8 * (not is_a_word and use.role < Role.SUBJECT)
        # A term opens a sentence with a capital, so this is the tail of a list.
        - 4.0 * (nature is Nature.TERM and passage.text[0].islower())
        - (3.0 if is_plain_word(candidate, nature) else 2.2) * is_one_instance
        - 2.0 * page.superseded
        + (min(2.0, len(brief.words & fact.content)) if brief.words else 0)
    )
    return Fact(page, passage, use, score)


def _pages_about(candidate: Candidate, facts: Sequence[Fact], sign: Sign) -> list[SourcePage]:
    """Those with the name in their titles, by how much they say of it."""
    titled = (page for page, signs in candidate.signs.items() if signs & sign.value)
    said = dict.fromkeys(titled, 0.0) | dict.fromkeys(candidate.homes, math.inf)
    for fact in facts:
        if fact.page in said:
            said[fact.page] += max(0.1, fact.score)
    return sorted(said, key=lambda page: (-said[page], page.title))


def _least_score(facts: Sequence[Fact], source_count: int) -> float:
    """A weak sentence is shown only on a page that would be thin without it."""
    if source_count < MANY_SOURCES:
        return -math.inf
    return FAIR if sum(fact.score >= FAIR for fact in facts) >= 5 else 1.5
