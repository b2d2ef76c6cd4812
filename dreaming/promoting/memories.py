"""Each page that has a weight, with its record, in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, Left

from dreaming.dream import Dream
from dreaming.promoting.use import WorkingWeeks, days_used
from kb.contracts.definitions import kinds_outside_library, steering_kinds
from kb.cues.cue import Strength, sounds_grave
from kb.cues.kinds import is_firing
from kb.models import Artifact, Citation, Feedback, Proposal, Revision, Status, Verdict, Via
from kb.models.artifacts import LIVE
from kb.models.feedback import FeedbackQuerySet
from kb.transcripts.privacy import sparing
from kb.weighing import Record, Weighed, weigh

_OPENING = 600
_STANDING = [Verdict.SUPPORTED, Verdict.UNCLEAR]


@dataclass(frozen=True)
class Memory:
    # Its body is loaded only if it is asked for.
    page: Artifact
    opening: str
    record: Record
    # It is agents' memory: it steers them, or they wrote it and no person has taken it in hand.
    is_agents: bool
    is_pinned: bool
    # Of the runs that it cites, those in which it quotes a person.
    runs_told: int

    @cached_property
    def weighed(self) -> Weighed:
        return weigh(self.record)

    @property
    def strength(self) -> str:
        return str(self.page.fields.get("strength") or Strength.ADVISE)

    @property
    def fires(self) -> bool:
        return bool(self.page.approved_id) and is_firing(self.page.kind, self.page.fields)


@dataclass
class _Backing:
    runs: set[str] = field(default_factory=set)
    runs_told: set[str] = field(default_factory=set)
    people: set[int] = field(default_factory=set)
    helped: set[int] = field(default_factory=set)
    harmed: set[int] = field(default_factory=set)
    last_day: date = date.min


def memories_in(dream: Dream) -> list[Memory]:
    """What steers agents, what they wrote, and whatever else they have used or spoken of."""
    used, backing, weeks = days_used(dream.space), _backing(dream), WorkingWeeks.of(dream.space)
    is_known = Q(pk__in=[*used, *backing]) | Q(weight__isnull=False)
    pages = _live_pages(dream).filter(
        Q(kind__in=steering_kinds()) | Q(is_by_machines=True) | is_known
    )
    return [_memory(page, used.get(page.pk), backing[page.pk], weeks) for page in pages]


def _live_pages(dream: Dream) -> QuerySet[Any]:
    accepted_as_proposed = Proposal.objects.filter(result=OuterRef("pk"), via=Via.DREAM)
    by_people = Revision.objects.filter(artifact=OuterRef("pk"), via__in=[Via.PERSON, Via.IMPORT])
    is_by_machines = Q(origin__in=[Via.AGENT, Via.DREAM]) & ~Q(
        Exists(by_people.filter(~Exists(accepted_as_proposed)))
    )
    pages = dream.pages.filter(status__in=LIVE)
    return (
        pages.exclude(kind__in=kinds_outside_library())
        .annotate(is_by_machines=is_by_machines, opening=Left("body", _OPENING))
        .annotate(pinned_at=F("pin__position"))
        .defer("body")
        .order_by("created_at", "pk")
    )


def _backing(dream: Dream) -> dict[str, _Backing]:
    found: dict[str, _Backing] = defaultdict(_Backing)
    citations = Citation.objects.filter(
        artifact__space=dream.space,
        revision=Coalesce("artifact__approved", "artifact__head"),
        verdict__in=_STANDING,
        step__isnull=False,
    )
    # A run counts once, however many people sent it.
    for page_id, run, owner_id, kind in citations.values_list(
        "artifact", "step__transcript__key", "step__transcript__owner", "step__kind"
    ).order_by("pk"):
        one = found[page_id]
        if run not in one.runs:
            one.runs.add(run)
            one.people.add(owner_id)
        if kind == "person":
            one.runs_told.add(run)
    praise = feedback_in(dream).exclude(verdict=Feedback.Verdict.WRONG)
    for page_id, verdict, author_id, last in praise.values_list(
        "artifact", "verdict", "author"
    ).annotate(last=Max("created_at")):
        one = found[page_id]
        (one.helped if verdict == Feedback.Verdict.HELPED else one.people).add(author_id)
        one.last_day = max(one.last_day, last.date())
    for page_id, author_id in feedback_in(dream).unanswered().values_list("artifact", "author"):
        found[page_id].harmed.add(author_id)
    return found


def feedback_in(dream: Dream) -> FeedbackQuerySet:
    """What every member can see, since they all see what is made of it."""
    return Feedback.objects.filter(sparing("pk", "feedback"), artifact__space=dream.space)


def _memory(
    page: Any, used: tuple[int, date] | None, backing: _Backing, weeks: WorkingWeeks
) -> Memory:
    days, last_used = used or (0, date.min)
    confirmed = max(filter(None, [page.updated_at, page.verified_at])).date()
    fires = bool(page.approved_id) and is_firing(page.kind, page.fields)
    idle = weeks.since(max(last_used, confirmed, backing.last_day), fires=fires)
    record = Record(
        runs=max(len(backing.runs), _support_noted(page)),
        people=len(backing.people),
        days_used=days,
        helped=len(backing.helped),
        harmed=len(backing.harmed),
        idle_weeks=idle if _leaves_a_trace(page) else None,
        is_grave=_is_grave(page),
    )
    return Memory(
        page,
        page.opening,
        record,
        is_agents=page.kind in steering_kinds() or page.is_by_machines,
        is_pinned=page.pinned_at is not None,
        runs_told=len(backing.runs_told),
    )


def _support_noted(page: Artifact) -> int:
    """It outlasts the transcripts. Anyone could write the field, so only dreaming's counts."""
    runs = page.fields.get("support")
    return runs if page.origin == Via.DREAM and type(runs) is int else 0


def _leaves_a_trace(page: Any) -> bool:
    """Rules and decisions are read in a checkout, and people's pages in a browser."""
    if page.status != Status.ACCEPTED or page.pinned_at is not None:
        return False
    if page.kind in ("cue", "lesson"):
        # A block that nobody runs into is doing its job.
        return bool(page.fields.get("strength") != Strength.BLOCK)
    return page.kind in ("note", "episode") and page.is_by_machines and not page.approved_id


def _is_grave(page: Any) -> bool:
    said = (page.fields.get(name, "") for name in ("consequence", "prefer", "observed"))
    # An episode tells of whatever the work was about, which is no warning.
    return page.kind != "episode" and sounds_grave(
        " ".join(map(str, [page.title, page.description, page.opening, *said]))
    )
