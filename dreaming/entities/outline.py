"""Which of a thing's sentences its page shows, and under which heading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from dreaming.entities.disagreements import disagreements
from dreaming.entities.facts import Fact
from dreaming.entities.sources import SourcePage

FACTS, RULES, LIMITS, ELSEWHERE = GROUPS = (
    "Facts",
    "Rules and advice",
    "Limits and problems",
    "Where it comes up",
)
MAX_PER_SOURCE = 3
# The score of a sentence that tells a reader something.
FAIR = 2.5
_MOST_DATED = 5
_MOST_ELSEWHERE = 3
_FEWEST_TO_GROUP = 5
_SHORTLIST = 60
_SAME_SOURCE_PENALTY = 0.8
_SAME_WORDS_PENALTY = 6.0
_DUPLICATE_OVERLAP = 0.6

_RULE = re.compile(r"\S*( \w+){0,2} (must|should|shall|recommended)\b", re.IGNORECASE)
_ORDER = re.compile(r"(Always|Never|Do not|Don't|Use|Avoid|Prefer) |(\S+ ){1,3}(?i:must|should) ")
_LIMIT = re.compile(
    r"\S*( \w+){0,3} (cannot|can't|fails?|lacks?|suffers?|limitations?|drawbacks?|downsides?"
    r"|problematic|deprecated|unsafe|insecure|error-prone|insufficient|too (slow|large|costly)"
    r"|(does|do) not (support|work|allow|provide|scale|handle|guarantee))\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d+,\d{3}|0\.\d+")
_YEAR = re.compile(
    r"\b(?:[Ii]n|[Oo]n|[Ss]ince|of|[Uu]ntil) (?:(?:\d\d? )?[A-Z][a-z]+ (?:\d\d?,? )?|early |late )?"
    r"((?:1[5-9]|20)\d\d(?:-\d\d-\d\d)?)\b(?![-.]?\d)"
)


@dataclass(frozen=True)
class Outline:
    lead: Fact | None
    groups: dict[str, list[Fact]]
    decisions: list[Fact]
    # With the year or day of each, oldest first.
    timeline: list[tuple[str, Fact]]
    disagreements: list[tuple[Fact, Fact]]

    @property
    def facts(self) -> list[Fact]:
        return [
            *filter(None, [self.lead]),
            *(fact for group in self.groups.values() for fact in group),
            *self.decisions,
            *(fact for _, fact in self.timeline),
            *(fact for pair in self.disagreements for fact in pair),
        ]


def outline_of(
    lead: Fact | None, facts: Sequence[Fact], openings: Sequence[Fact], *, room: int, least: float
) -> Outline:
    """`facts` come best first; `openings` open the pages whose titles name the thing.

    The groups take up to `room` facts that score at least `least`.
    """
    disputes = disagreements(facts)
    shown = [fact for pair in disputes for fact in pair]
    lead = None if lead and repeats(lead, shown) else lead
    shown += filter(None, [lead])
    good = [fact for fact in facts if fact.score >= max(least, min(FAIR, least + fact.is_subject))]
    decided = [f for f in [*openings, *facts] if _is_decision(f)]
    decisions = _one_to_a_page(decided, shown)
    shown += decisions
    dated = [f for f in openings if f.page.date] + [f for f in good if _YEAR.search(f.text)]
    events = _one_to_a_page(dated, shown)
    events = events if len(events) > 1 else []
    shown += events
    room -= (len(decisions) + len(events)) // 2
    return Outline(
        lead=lead,
        groups=_grouped(list(_spread(good, shown, room))),
        decisions=sorted(decisions, key=lambda fact: fact.page.date),
        timeline=sorted(((_date_of(fact), fact) for fact in events), key=lambda pair: pair[0]),
        disagreements=disputes,
    )


def repeats(fact: Fact, shown: Iterable[Fact]) -> bool:
    return any(_overlap(fact, other) >= _DUPLICATE_OVERLAP for other in shown)


def _is_decision(fact: Fact) -> bool:
    return fact.page.kind == "decision" and (fact.passage.is_decision or fact.passage.is_opening)


def _date_of(fact: Fact) -> str:
    return year[1] if (year := _YEAR.search(fact.text)) else fact.page.date


def _one_to_a_page(facts: Sequence[Fact], shown: Sequence[Fact]) -> list[Fact]:
    chosen: dict[SourcePage, Fact] = {}
    for fact in facts:
        if fact.page not in chosen and not repeats(fact, [*shown, *chosen.values()]):
            chosen[fact.page] = fact
            if len(chosen) == _MOST_DATED:
                break
    return list(chosen.values())


def _spread(facts: Sequence[Fact], shown: Sequence[Fact], room: int) -> Iterator[Fact]:
    """Takes the best in turn, each counting against those with its source or its words."""
    merit = {fact: fact.score for fact in _shortlist(facts)}
    taken: Counter[str] = Counter()

    def count_against_others(fact: Fact) -> None:
        taken[fact.page.source] += 1
        for other in list(merit):
            overlap, is_same_source = _overlap(fact, other), other.page.source == fact.page.source
            merit[other] -= _SAME_WORDS_PENALTY * overlap + _SAME_SOURCE_PENALTY * is_same_source
            if overlap >= _DUPLICATE_OVERLAP or taken[other.page.source] >= MAX_PER_SOURCE:
                del merit[other]

    for fact in shown:
        count_against_others(fact)
    passing = 0
    for count in range(room):
        if passing >= _MOST_ELSEWHERE and count >= _FEWEST_TO_GROUP:
            merit = {fact: value for fact, value in merit.items() if fact.is_subject}
        if not merit:
            return
        yield (best := max(merit, key=merit.__getitem__))
        passing += not best.is_subject
        count_against_others(best)


def _shortlist(facts: Sequence[Fact]) -> list[Fact]:
    seen: Counter[str] = Counter()
    shortlist = []
    for fact in facts:
        seen[fact.page.source] += 1
        if seen[fact.page.source] <= 2 * MAX_PER_SOURCE:
            shortlist.append(fact)
    return shortlist[:_SHORTLIST]


def _overlap(one: Fact, other: Fact) -> float:
    if one.text == other.text:
        return 1
    shared = one.content & other.content
    # Two sentences about one thing with the same measurement say the same, in whatever words.
    has_same_figure = any(map(_FIGURE.fullmatch, shared))
    return 2 * len(shared) / (len(one.content) + len(other.content) or 1) + 0.3 * has_same_figure


def _grouped(facts: list[Fact]) -> dict[str, list[Fact]]:
    groups: dict[str, list[Fact]] = {heading: [] for heading in GROUPS}
    for fact in sorted(facts, key=lambda fact: (fact.page.superseded, -fact.score)):
        groups[_group_of(fact) if len(facts) >= _FEWEST_TO_GROUP else FACTS].append(fact)
    return {heading: group for heading, group in groups.items() if group}


def _group_of(fact: Fact) -> str:
    # Only the main verb makes a rule or a limit, and it comes soon after the name.
    predicate = fact.text.partition(fact.use.spelling)[2] if fact.use and fact.is_subject else ""
    if _RULE.match(predicate) or _ORDER.match(fact.text):
        return RULES
    if not fact.is_subject:
        return ELSEWHERE
    return LIMITS if _LIMIT.match(predicate) else FACTS
