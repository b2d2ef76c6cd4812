"""The rows behind each figure. A figure is worked out from these, so the two cannot differ."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone

from dreaming.entries import with_pages
from dreaming.health.periods import Period
from kb.access import Actor
from kb.cues.staleness import TO_A_CHANGED_ORIGIN
from kb.models import (
    Artifact,
    Citation,
    Conflict,
    Contradiction,
    Firing,
    Link,
    Space,
    Status,
    Verdict,
    Via,
)
from kb.models.artifacts import LIVE
from kb.review.queue import Item, queue_of
from kb.tree import library_pages

OVERDUE_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Scope:
    actor: Actor
    space: Space
    period: Period

    @property
    def is_narrowed(self) -> bool:
        """The space keeps transcripts private, and this actor sees only their own."""
        return self.actor.audience_in(self.space) is not None

    @cached_property
    def queue(self) -> list[Item]:
        """The oldest first."""
        return sorted(queue_of(self.actor, self.space), key=lambda item: (item.since, item.id))


def live_pages(scope: Scope) -> QuerySet[Artifact]:
    """Generated entity pages only repeat the library, and would drown its figures."""
    pages = library_pages(scope.actor, scope.space).without_folders()
    live = pages.filter(status__in=LIVE)
    return live.exclude(kind="entity", origin=Via.DREAM)


def listed(pages: QuerySet[Artifact]) -> QuerySet[Artifact]:
    pages = pages.select_related("approved").defer("body", "names", "approved__body")
    return pages.order_by("-updated_at", "pk")


def accepted_pages(scope: Scope) -> QuerySet[Artifact]:
    return listed(live_pages(scope).filter(status=Status.ACCEPTED))


def approved_pages(scope: Scope) -> QuerySet[Artifact]:
    return accepted_pages(scope).exclude(approved=None)


def claims(scope: Scope, verdict: Verdict) -> QuerySet[Citation]:
    rows = Citation.objects.filter(revision__in=live_pages(scope).values("head"), verdict=verdict)
    return with_pages(rows, "artifact").order_by(
        "-artifact__updated_at", "artifact", "number", "pk"
    )


def stale_pages(scope: Scope) -> QuerySet[Artifact]:
    own = {"artifact__space": scope.space}
    quoting = Citation.objects.current().filter(verdict=Verdict.STALE, **own)
    derived = Link.objects.current().filter(TO_A_CHANGED_ORIGIN, **own)
    is_stale = Q(pk__in=quoting.values("artifact")) | Q(pk__in=derived.values("artifact"))
    return listed(live_pages(scope).filter(is_stale))


def suspended_pages(scope: Scope) -> QuerySet[Artifact]:
    suspending = _contradictions(scope).filter(suspends=True).values("artifact")
    return approved_pages(scope).filter(pk__in=suspending)


def flagged_pages(scope: Scope) -> QuerySet[Artifact]:
    flagged = live_pages(scope).filter(pk__in=_contradictions(scope).values("artifact"))
    return listed(flagged.exclude(pk__in=suspended_pages(scope).values("pk")))


def conflicts(scope: Scope) -> QuerySet[Conflict]:
    rows = Conflict.objects.visible_to(scope.actor).filter(space=scope.space).standing()
    return with_pages(rows, "first", "second").order_by("-created_at", "pk")


def overdue(scope: Scope) -> list[Item]:
    return [item for item in scope.queue if item.since < timezone.now() - OVERDUE_AFTER]


def firings(scope: Scope, wanted: Q) -> QuerySet[Firing]:
    """What came of one is read from its run, so it has that transcript's audience."""
    rows = Firing.objects.given().filter(
        scope.actor.on_visible_page(), wanted, space=scope.space, created_at__gte=scope.period.start
    )
    rows = rows.filter(user=scope.actor.user) if scope.is_narrowed else rows
    return with_pages(rows, "artifact").order_by("-created_at", "-pk")


def _contradictions(scope: Scope) -> QuerySet[Contradiction]:
    return Contradiction.objects.visible_to(scope.actor).filter(space=scope.space).standing()
