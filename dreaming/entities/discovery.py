"""Whether a candidate is a thing that its sources discuss, and what they say of it."""

import math
import re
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
)
from dreaming.entities.generic import is_common, is_everyday
from dreaming.entities.lexicon import is_ordinary
from dreaming.entities.outline import FAIR, Outline, outline_of
from dreaming.entities.prose import words_in
from dreaming.entities.reading import Role, Sign
from dreaming.entities.sources import SourcePage
from dreaming.entities.spellings import names_for
from dreaming.entities.wishes import Brief

# Among this many sources, phrases recur by chance, so a page must also have something to say.
MANY_SOURCES = 15
_VERY_MANY_SOURCES = 100
_STRONG = 3.5
# How a page may open on its own subject without naming it: "A queue that…", "This page sets out…".
_INTRODUCES = re.compile(r"(?:An?|The(?! (?:first|second|following))|This)(?: \S+){7}")
_MARKED = 3
_OFTEN = 5
# A heading that this many sources have comes from their template.
_TEMPLATE_HEADING = 8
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


def is_promising(candidate: Candidate, source_count: int) -> bool:
    """Tells, without its sentences, most of the candidates that will get no page."""
    if candidate.is_pinned or candidate.is_in_brief or candidate.homes:
        return True
    if is_common(candidate.key):
        return False
    if source_count < MANY_SOURCES:
        return True
    subject_in = candidate.sources_with(Sign.SUBJECT)
    is_named = candidate.sources_with(Sign.NAMED) > 1
    return subject_in >= _OFTEN or (subject_in > 0 and is_named) or _marks(candidate) >= _MARKED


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
    if not (is_wanted or _is_a_thing(candidate, nature, facts)):
        return None
    in_title = Sign.ENDS_TITLE_PHRASE if is_ordinary(candidate.key) else Sign.IN_TITLE
    about = _pages_about(candidate, facts, in_title)
    openings = [Fact(page, one) for page in about if (one := concordance.opening_of(page))]
    outline = outline_of(
        _lead(candidate, nature, facts, openings),
        facts,
        openings,
        room=min(_MOST_FACTS, 4 + len(_sources(facts)).bit_length()),
        least=_least_score(facts, source_count),
    )
    is_enough = is_wanted or _says_enough(candidate, nature, outline, source_count)
    is_enough &= (
        is_wanted or source_count < _VERY_MANY_SOURCES or len(_sources([*facts, *openings])) > 2
    )
    if len(_sources(outline.facts)) < 2 or not is_enough:
        return None
    title, aliases = names_for(candidate, [use for _, _, use in sightings], nature)
    listed = {
        *candidate.homes,
        *(f.page for f in outline.decisions),
        *(f.page for _, f in outline.timeline),
    }
    further = [page for page in about if page not in listed][:_MOST_FURTHER]
    worth = _worth(candidate, nature, outline, facts) + _WANTED_WORTH * is_wanted
    return Entity(candidate, title, aliases, nature, outline, facts, further, round(worth, 2))


def _sources(facts: Sequence[Fact]) -> set[str]:
    return {fact.page.source for fact in facts}


def _marks(candidate: Candidate) -> float:
    """How far writers treat a phrase in lower case as a term: they title, link and define it."""
    defined_in = candidate.sources_with(Sign.DEFINED)
    return (
        2 * min(3, candidate.sources_with(Sign.ENDS_TITLE_PHRASE))
        + min(2, candidate.sources_with(Sign.IN_TITLE))
        + 1.5 * min(3, candidate.sources_with(Sign.LINKED))
        + min(3, defined_in)
        + 2 * (defined_in > 0 and len(candidate.signs) > 3 and not is_ordinary(candidate.key))
        + min(2, candidate.sources_with(Sign.HEADING))
        + 0.5 * min(2, candidate.sources_with(Sign.EMPHASISED))
    )


def _is_a_thing(candidate: Candidate, nature: Nature, facts: Sequence[Fact]) -> bool:
    if len(_sources(facts) - {home.source for home in candidate.homes}) < 2:
        return False
    # A long title is how pages cite each other, unless they make it their subject.
    if len(candidate.given.get(candidate.key, "").split()) > 3:
        return len(_sources([fact for fact in facts if fact.is_subject])) > 1
    if nature is not Nature.TERM:
        return True
    if candidate.homes:
        return not is_common(candidate.key) or candidate.sources_with(Sign.LINKED) > 1
    if candidate.sources_with(Sign.HEADING) >= _TEMPLATE_HEADING:
        return False
    if is_ordinary(candidate.key):
        return _marks(candidate) >= 2 * _MARKED
    spellings = [fact.use.spelling for fact in facts if fact.use]
    # Small letters sort last, so this is the spelling with no capital that a sentence forced.
    words = words_in(max(spellings))
    if words and is_everyday(words[-1].key):
        # "Acme users" and "product teams" are only users and teams.
        is_bland = all(is_everyday(word.key) or word.text.istitle() for word in words)
        return _marks(candidate) >= (1 + is_bland) * _MARKED + 1
    return _marks(candidate) >= _MARKED or candidate.sources_with(Sign.SUBJECT) >= _OFTEN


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
        - (3.0 if _is_plain_word(candidate, nature) else 1.2) * is_one_instance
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


def _lead(
    candidate: Candidate, nature: Nature, facts: Sequence[Fact], openings: Sequence[Fact]
) -> Fact | None:
    """The sentence that best says what the thing is."""

    def merit(fact: Fact) -> float:
        role, is_home = fact.use.role if fact.use else Role.PASSING, fact.page in candidate.homes
        if is_home and fact.passage.is_opening and fact.is_subject:
            return math.inf
        is_titled = bool(candidate.homes or candidate.signs[fact.page] & Sign.ENDS_TITLE_PHRASE)
        is_described = role == Role.DESCRIBED and (
            is_home or (nature is not Nature.TERM and is_titled)
        )
        is_one_instance = nature is Nature.TERM and fact.text.startswith("The ") and fact.score < 5
        if is_one_instance or (role != Role.DEFINED and not is_described):
            return 0
        return fact.score + 2 * (role == Role.DEFINED) + 2 * is_home + fact.passage.is_opening

    best = max((fact for fact in facts if not fact.page.superseded), key=merit, default=None)
    at_home = [
        one
        for one in openings
        if one.page in candidate.homes and not one.page.superseded and _INTRODUCES.match(one.text)
    ]
    if best and merit(best) >= (10 if at_home else 5.5):
        return best
    return at_home[0] if at_home else None


def _least_score(facts: Sequence[Fact], source_count: int) -> float:
    """A weak sentence is shown only on a page that would be thin without it."""
    if source_count < MANY_SOURCES:
        return -math.inf
    return FAIR if sum(fact.score >= FAIR for fact in facts) >= 5 else 1.5


def _weight(fact: Fact) -> float:
    return 1 if fact.is_subject and fact.score >= _STRONG else 0.6 if fact.score >= FAIR else 0.3


def _substance(outline: Outline) -> float:
    """About one for each sentence that tells a reader something of the thing itself."""
    listed = [fact for group in outline.groups.values() for fact in group]
    return (
        2 * bool(outline.lead)
        + sum(map(_weight, listed))
        + 0.7 * (len(outline.decisions) + len(outline.timeline))
        + 2 * len(outline.disagreements)
    )


def _says_enough(candidate: Candidate, nature: Nature, outline: Outline, source_count: int) -> bool:
    facts = outline.facts
    is_discussed = any(fact.is_subject for fact in facts) or outline.lead
    if source_count >= MANY_SOURCES and not is_discussed:
        return False
    if source_count < MANY_SOURCES:
        # Two passing mentions of a name that no page bears are not yet a discussion.
        return bool(candidate.homes) or len(facts) > 2 or any(fact.is_subject for fact in facts)
    # The more sources there are, the more good sentences chance alone would bring together.
    needed = 0.45 * min(10, math.log2(source_count))
    # A thing that no source defines, titles or links is only met along the way.
    is_anchored = outline.lead or candidate.sources_with(Sign.IN_TITLE | Sign.LINKED)
    if _is_plain_word(candidate, nature):
        needed += 1.0 if outline.lead else 1.7
    elif not is_anchored:
        needed += 0.5
    elif nature is not Nature.CODE:
        needed -= 0.8 + 0.6 * (candidate.sources_with(Sign.LINKED) > 2)
    # The list of pages that are about a thing is of use in itself.
    listed = (
        0
        if _is_plain_word(candidate, nature)
        else 0.4 * min(3, candidate.sources_with(Sign.IN_TITLE))
    )
    return _substance(outline) + listed >= needed and len(facts) > 2


def _is_plain_word(candidate: Candidate, nature: Nature) -> bool:
    """A dictionary word may be used in several senses."""
    return nature is Nature.TERM and is_ordinary(candidate.key) and not candidate.homes


def _worth(candidate: Candidate, nature: Nature, outline: Outline, facts: Sequence[Fact]) -> float:
    return (
        _substance(outline)
        + 0.7 * min(5, math.log2(len(_sources(facts))))
        + 3 * bool(candidate.homes)
        + 2 * (nature is not Nature.TERM)
        + math.log2(1 + candidate.sources_with(Sign.LINKED | Sign.ENDS_TITLE_PHRASE))
        - 4 * _is_plain_word(candidate, nature)
    )
