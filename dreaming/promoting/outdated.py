"""What has been known to be wrong for long, and that nobody has mended."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from dreaming.dream import Dream
from dreaming.promoting.memories import Memory, feedback_in
from dreaming.promoting.moves import Move
from kb.compiling.background import split_background
from kb.contracts.definitions import kinds_outside_library
from kb.models import Contradiction, Feedback, Link, Proposal, Status
from kb.models.artifacts import LIVE
from kb.review import scores
from kb.review.grounds import Ground

SUSPENDED_DAYS, CONTRADICTED_DAYS, REPORTED_DAYS = 30, 60, 14
FEWEST_REPORTS = 2
# One wrong claim is no reason to lose a page that makes many.
_LONGEST_BODY = 2_000


@dataclass(frozen=True)
class Overdue:
    """By page. It holds ids, times and counts, so it is cheap to ask for in every dream."""

    suspended: dict[str, datetime]
    contradicted: dict[str, datetime]
    # How many reports, and the time of the first.
    reported: dict[str, tuple[int, datetime]]

    @classmethod
    def of(cls, dream: Dream) -> Self:
        standing = Contradiction.objects.filter(space=dream.space).standing()
        by_rule = standing.exclude(grounds=Contradiction.Grounds.MODEL)
        suspended = by_rule.filter(suspends=True, artifact__approved__isnull=False).annotate(
            since=Coalesce("proved_in__created_at", "created_at")
        )
        suspended = suspended.filter(since__lte=_days_ago(SUSPENDED_DAYS))
        contradicted = by_rule.filter(created_at__lte=_days_ago(CONTRADICTED_DAYS))
        helped_since = Feedback.objects.filter(
            artifact=OuterRef("artifact"),
            verdict=Feedback.Verdict.HELPED,
            created_at__gt=OuterRef("created_at"),
        )
        reports = feedback_in(dream).unanswered().filter(~Exists(helped_since))
        counts = reports.values_list("artifact").annotate(n=Count("pk"), first=Min("created_at"))
        counts = counts.filter(n__gte=FEWEST_REPORTS, first__lte=_days_ago(REPORTED_DAYS))
        return cls(
            dict(suspended.values_list("artifact").annotate(Max("since"))),
            dict(contradicted.values_list("artifact").annotate(Max("created_at"))),
            {page_id: (count, first) for page_id, count, first in counts},
        )

    def as_json(self) -> list[list[str]]:
        return [sorted(self.suspended), sorted(self.contradicted), sorted(self.reported)]


def origins_gone(dream: Dream) -> dict[str, int]:
    """By page, how many it derives from, where all have left. A merged page lives on."""
    absorbed = Proposal.absorbed.through.objects.filter(
        proposal__space=dream.space, proposal__state=Proposal.State.ACCEPTED
    )
    is_gone = (~Q(target__status__in=[*LIVE, Status.STAGED])) | Q(target__trashed_at__isnull=False)
    is_gone &= ~Q(target__in=absorbed.values("revision__artifact"))
    # A workshop item is meant to go, and leave its conclusion behind.
    is_gone &= ~Q(target__kind__in=kinds_outside_library())
    links = Link.objects.current().filter(
        artifact__space=dream.space, relation="derived-from", inverse=False, target__isnull=False
    )
    counts = links.values_list("artifact").annotate(
        gone=Count("target", distinct=True, filter=is_gone), every=Count("target", distinct=True)
    )
    return {page_id: gone for page_id, gone, _ in counts.filter(gone=F("every"))}


def outdated(memory: Memory, overdue: Overdue, origins: dict[str, int]) -> Move | None:
    page = memory.page
    if not memory.is_agents or not (found := _cause(page.pk, overdue, origins)):
        return None
    if page.kind not in ("cue", "lesson") and len(split_background(page.body)[0]) > _LONGEST_BODY:
        return None
    ground, reason, figures, since = found
    # A suspended page already reaches no agent unasked.
    urgency = 0 if ground == Ground.SUSPENDED else 1
    score = scores.HARM.at(urgency) if page.approved_id else scores.UNUSED.high
    return Move(page=page, ground=ground, reason=reason, figures=figures, score=score, since=since)


def _cause(
    page_id: str, overdue: Overdue, origins: dict[str, int]
) -> tuple[Ground, str, dict[str, int], datetime | None] | None:
    if since := overdue.suspended.get(page_id):
        reason = (
            f"Evidence disproved it, and it has been out of cues and agent files for "
            f"{_age(since)} days. Nobody has fixed or reinstated it."
        )
        return Ground.SUSPENDED, reason, {"Days suspended": _age(since)}, since
    if since := overdue.contradicted.get(page_id):
        reason = (
            f"Evidence has contradicted it for {_age(since)} days, and agents still get it. "
            "Nobody has fixed it, or said that it is right."
        )
        return Ground.CONTRADICTED, reason, {"Days contradicted": _age(since)}, since
    if page_id in overdue.reported:
        count, first = overdue.reported[page_id]
        reason = (
            f"It was reported wrong {count} times, first {_age(first)} days ago. Nobody has "
            "answered the reports, and nobody has said since that it helped."
        )
        figures = {"Unanswered reports": count, "Days since the first": _age(first)}
        return Ground.WRONG, reason, figures, None
    if gone := origins.get(page_id):
        subject = "The page that it derives from is" if gone == 1 else "All its origins are"
        reason = f"{subject} now retired, superseded, rejected or in the trash."
        return Ground.ORIGIN_GONE, reason, {"Origins that are gone": gone}, None
    return None


def _days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(days)


def _age(since: datetime) -> int:
    return (timezone.now() - since).days
