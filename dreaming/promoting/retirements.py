"""What is unused or noisy, and what stops calls that people then make anyway."""

from dataclasses import replace

from django.db.models import Q

from dreaming.promoting.memories import Memory
from dreaming.promoting.moves import WINDOW_DAYS, Move
from kb.cues.cue import Strength
from kb.cues.effects import Effects
from kb.models import Citation, Link, Space, Via
from kb.models.artifacts import LIVE
from kb.review import scores
from kb.review.grounds import Ground

# A quarter of a new page's, so two half-lives at the least.
FADED = 0.25
FEWEST_NOISY_RUNS = 15
# A cue that did good in this many runs needs narrowing, which takes a person, not retiring.
RUNS_THAT_SAVE_A_CUE = 3
# By strength: the next one down, and in how many runs it must have been overridden.
_RELAXED = {Strength.BLOCK: (Strength.INTERRUPT, 3), Strength.INTERRUPT: (Strength.ADVISE, 5)}


def unused(memory: Memory, relied_on: set[str]) -> Move | None:
    record, weeks = memory.record, memory.record.idle_weeks or 0
    if weeks < 2 * record.half_life or memory.weighed.value > FADED or memory.page.pk in relied_on:
        return None
    nobody, others = (
        ("No agent has read it, nor has it fired where it applied,", "other cues fired")
        if memory.fires
        else ("No agent has read it", "agents read other pages")
    )
    return Move(
        page=memory.page,
        ground=Ground.UNUSED,
        reason=f"{nobody} in the last {weeks} weeks in which {others}. "
        "Reading in a browser or a checkout is not counted.",
        figures={
            "Working weeks unused": weeks,
            "Days on which it was ever used": record.days_used,
            "Runs that support it": record.runs,
        },
        score=scores.UNUSED.at(1 - memory.weighed.value / FADED),
    )


def pages_relied_on(space: Space) -> set[str]:
    """Those that a person's page links to, or that any page cites or derives from."""
    live = Q(artifact__space=space, artifact__status__in=LIVE) & ~Q(artifact__kind="entity")
    is_meant = Q(artifact__origin__in=[Via.PERSON, Via.IMPORT]) | Q(relation="derived-from")
    links = Link.objects.current().filter(live, is_meant).values_list("target", flat=True)
    cited = Citation.objects.current().filter(live)
    return {*links.distinct(), *cited.values_list("cited_revision__artifact", flat=True).distinct()}


def noisy(memory: Memory, effects: Effects) -> Move | None:
    """A firing whose effect is unknown counts for the cue. So does a mistake that is real."""
    wasted = effects.not_applicable + (0 if is_worth_enforcing(memory) else effects.ignored)
    if effects.runs < FEWEST_NOISY_RUNS or wasted < 0.8 * effects.given:
        return None
    if effects.runs_followed >= RUNS_THAT_SAVE_A_CUE or memory.record.is_grave or memory.is_pinned:
        return None
    if memory.strength == Strength.BLOCK:
        return None
    return Move(
        page=memory.page,
        ground=Ground.NOISY,
        reason=f"It fired {effects.given:,} times in the last {WINDOW_DAYS} days, and {wasted:,} "
        f"times it {'was ignored or ' * (wasted > effects.not_applicable)}did not apply. "
        "If it is right, narrow when it fires instead.",
        figures={
            "Times it fired": effects.given,
            "Did not apply": effects.not_applicable,
            "Ignored": effects.ignored,
            "Followed": effects.followed,
            "Tokens spent": effects.tokens,
        },
        score=scores.HARM.at(wasted / effects.given - 0.5),
    )


def is_worth_enforcing(memory: Memory) -> bool:
    return memory.record.is_grave or memory.record.is_recurring


def overridden(memory: Memory, effects: Effects) -> Move | None:
    if not memory.fires or memory.strength not in _RELAXED:
        return None
    weaker, fewest = _RELAXED[Strength(memory.strength)]
    times, of, is_block = effects.runs_overridden, effects.runs_denied, weaker != Strength.ADVISE
    if times < fewest or 2 * times < of or (memory.record.is_grave and not is_block):
        return None
    instead = "stop the call once in a run" if is_block else "only advise"
    page = memory.page
    return Move(
        page=page,
        ground=Ground.RELAX,
        reason=f"It stopped a call in {of} runs of the last {WINDOW_DAYS} days, and in {times} of "
        f"them the agent or the person did the thing anyway. It would {instead}.",
        figures={"Runs that overrode it": times, "Runs that it stopped": of},
        score=scores.HARM.at(times / of),
        content=replace(page.content, fields=page.fields | {"strength": str(weaker)}),
    )
