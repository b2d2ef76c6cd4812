"""Chooses the few sentences that an entity's page shows."""

from collections import Counter
from collections.abc import Sequence

from dreaming.entities.lexicon import FUNCTION_WORDS
from dreaming.entities.mentions import Mention
from dreaming.entities.sources import SourcePage
from dreaming.entities.weighing import Statement, weigh

MAX_PER_SOURCE = 3
_SHORTLIST = 40
# A weak statement is shown only on a page that would be thin without it.
_FILLER = 0.5
_ENOUGH = 4
_SAME_SOURCE_PENALTY = 2.5
_SAME_WORDS_PENALTY = 6.0
_DUPLICATE_OVERLAP = 0.7
_SAME_OPENING = 60


def choose_statements(
    mentions: Sequence[Mention], homes: Sequence[SourcePage], limit: int
) -> list[Statement]:
    """The best first, after the one that says what the thing is."""
    first_mentions = {mention.sentence: mention for mention in reversed(mentions)}
    weighed = (weigh(mention, homes) for mention in reversed(first_mentions.values()))
    ranked = sorted(filter(None, weighed), key=lambda statement: -statement.score)
    definitions = sorted(
        (statement for statement in ranked if statement.definition),
        key=lambda statement: -statement.definition - statement.score / 4,
    )
    name_keys = {word.key for mention in mentions for word in mention.words}
    chosen = _spread(definitions[:1], _shortlist(ranked), name_keys, limit)
    return sorted(
        chosen, key=lambda s: (s not in definitions[:1], s.sentence.page.superseded, -s.score)
    )


def _shortlist(ranked: list[Statement]) -> list[Statement]:
    seen: Counter[str] = Counter()
    shortlist = []
    for statement in ranked:
        seen[statement.sentence.page.source] += 1
        if seen[statement.sentence.page.source] <= 2 * MAX_PER_SOURCE:
            shortlist.append(statement)
    return shortlist[:_SHORTLIST]


def _spread(
    lead: list[Statement], shortlist: list[Statement], name_keys: set[str], limit: int
) -> list[Statement]:
    """Takes the best in turn, each counting against those with its source or its words."""
    content = {statement: _content(statement, name_keys) for statement in [*lead, *shortlist]}
    merit = {statement: statement.score for statement in content}
    taken: Counter[str] = Counter()
    chosen: list[Statement] = []
    while merit and len(chosen) < limit:
        best = lead[0] if lead and not chosen else max(merit, key=merit.__getitem__)
        del merit[best]
        if best.score < _FILLER and len(chosen) >= _ENOUGH and len(taken) >= _ENOUGH - 1:
            continue
        chosen.append(best)
        source = best.sentence.page.source
        taken[source] += 1
        for other in list(merit):
            overlap = _overlap(content[best], content[other])
            same_source = other.sentence.page.source == source
            merit[other] -= _SAME_WORDS_PENALTY * overlap + _SAME_SOURCE_PENALTY * same_source
            repeats = overlap >= _DUPLICATE_OVERLAP or (overlap and _opens_alike(best, other))
            if repeats or (same_source and taken[source] == MAX_PER_SOURCE):
                del merit[other]
    return chosen


def _opens_alike(one: Statement, other: Statement) -> bool:
    return one.sentence.text[:_SAME_OPENING] == other.sentence.text[:_SAME_OPENING]


def _content(statement: Statement, name_keys: set[str]) -> set[str]:
    words = statement.sentence.words
    return {word.key for word in words if word.lower not in FUNCTION_WORDS} - name_keys


def _overlap(one: set[str], other: set[str]) -> float:
    # Sentences that give different numbers disagree, however alike they are.
    if all(any(key[:1].isdigit() for key in only) for only in (one - other, other - one)):
        return 0
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1
