"""The sentence that opens an entity's page."""

import math
import re
from collections.abc import Sequence

from dreaming.entities.catalogue import Candidate
from dreaming.entities.facts import (
    Fact,
    Nature,
)
from dreaming.entities.reading import Role, Sign

_SHORTEST_DEFINITION = 5
# How a page may open on its own subject without naming it: "A queue that…", "This page sets out…".
_INTRODUCES = re.compile(r"(?:An?|The(?! (?:first|second|following))|This(?! \S+ was))(?: \S+){7}")


def lead_of(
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
        # A writer spells an acronym out when introducing the thing.
        is_spelt_out = sum(use.key in candidate.keys for use in fact.passage.uses) > 1
        is_described |= is_spelt_out and fact.is_subject
        is_one_instance = nature is Nature.TERM and fact.text.startswith("The ") and fact.score < 5
        if is_one_instance or (role != Role.DEFINED and not is_described):
            return 0
        # "Redis is the answer" has a definition's shape, and too few words to be one.
        brevity = 0.5 * max(0, _SHORTEST_DEFINITION - len(fact.content)) * (" is the " in fact.text)
        return (
            fact.score
            - brevity
            + 2 * (role == Role.DEFINED)
            + 2 * is_home
            + fact.passage.is_opening
        )

    best = max((fact for fact in facts if not fact.page.superseded), key=merit, default=None)
    at_home = [
        one
        for one in openings
        if one.page in candidate.homes and not one.page.superseded and _introduces(one, candidate)
    ]
    if best and merit(best) >= (10 if at_home else 5.5):
        return best
    return at_home[0] if at_home else None


def _introduces(opening: Fact, candidate: Candidate) -> bool:
    subjects = {use.key for use in opening.passage.uses if use.role >= Role.SUBJECT}
    is_about_another = opening.text.startswith("The ") and bool(subjects - candidate.keys)
    return bool(_INTRODUCES.match(opening.text)) and not is_about_another
