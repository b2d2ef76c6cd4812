"""Reading the log of firings."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Case, Max, Q, QuerySet, When
from django.utils import timezone

from kb.access import Actor, require_role
from kb.contradictions.reading import Flag, flags_in
from kb.cues.cue import Cue
from kb.cues.effects import Effects, effects_by_cue, effects_of
from kb.cues.index import index_of
from kb.cues.kinds import fires
from kb.models import Artifact, Firing, Role, Space, TranscriptStep
from kb.models.artifacts import LIVE

RECENT_DAYS = 30


@dataclass(frozen=True)
class Standing:
    page: Artifact
    # None until a maintainer has approved it.
    cue: Cue | None
    recent_firings: int
    last_fired_at: datetime | None
    # Of the recent firings. None for someone who may not see them.
    effects: Effects | None

    @property
    def summary(self) -> str:
        """A drafted lesson's "Fires when" is the task of the run that it came from."""
        page = self.page
        parts = [page.fields.get("when"), page.description]
        if page.kind == "lesson":
            parts = [page.description, page.fields.get("trigger"), *parts]
        return next((part for part in parts if part and isinstance(part, str)), "")

    @property
    def is_suspended(self) -> bool:
        return flags_in(self.page.space).get(self.page.pk) == Flag.SUSPENDED


class Logged(NamedTuple):
    firing: Firing
    step_url: str | None
    effect_url: str | None


def cue_pages(actor: Actor, space: Space) -> QuerySet[Artifact]:
    """Those in force or waiting to be, the stale ones first."""
    stale = [cue.id for cue in index_of(space).cues if cue.changed_origin]
    pages = Artifact.objects.visible_to(actor).filter(fires(), space=space, status__in=LIVE)
    # With none stale the case would be a bare 1, which SQL reads as the first column.
    stale_first = [Case(When(pk__in=stale, then=0), default=1)] if stale else []
    return pages.defer("body").order_by(*stale_first, "title", "pk")


def standings(space: Space, pages: list[Artifact], *, with_effects: bool = False) -> list[Standing]:
    firings = Firing.objects.filter(artifact__in=pages)
    latest = dict(firings.given().values_list("artifact_id").annotate(Max("created_at")))
    recent = effects_by_cue(recently(firings))
    in_force = index_of(space).by_id
    return [
        Standing(
            page,
            in_force.get(page.pk),
            recent_firings=(effects := recent.get(page.pk, Effects())).given,
            last_fired_at=latest.get(page.pk),
            effects=effects if with_effects else None,
        )
        for page in pages
    ]


def recent_effects(actor: Actor, space: Space) -> Effects | None:
    return effects_of(recently(_logged(actor, space))) if may_see_effects(actor, space) else None


def may_see_effects(actor: Actor, space: Space) -> bool:
    """They are only counts, but in a small team a count can tell of one person's run."""
    return not space.has_private_transcripts or actor.has_role(space.pk, Role.MAINTAINER)


def recently(firings: QuerySet[Firing], days: int = RECENT_DAYS) -> QuerySet[Firing]:
    return firings.filter(created_at__gte=timezone.now() - timedelta(days))


def firings_in(actor: Actor, space: Space) -> QuerySet[Firing]:
    """The newest first. They tell who was working when, so they are for maintainers."""
    require_role(actor, space.pk, Role.MAINTAINER, "read the log of cues")
    return _logged(actor, space).select_related("user").order_by("-created_at", "-pk")


def with_steps(actor: Actor, firings: Iterable[Firing]) -> list[Logged]:
    """With the addresses of those steps that are still there, and that the actor may see."""
    firings, wanted = list(firings), Q(pk__in=[])
    for one in firings:
        if one.transcript_id and one.step:
            wanted |= Q(transcript=one.transcript_id, number__in=[one.step, one.effect_step or 0])
    steps = TranscriptStep.objects.visible_to(actor).filter(wanted).only("transcript", "number")
    urls: dict[tuple[str | None, int | None], str] = {
        (step.transcript_id, step.number): step.get_absolute_url() for step in steps
    }
    return [
        Logged(one, *(urls.get((one.transcript_id, at)) for at in (one.step, one.effect_step)))
        for one in firings
    ]


def _logged(actor: Actor, space: Space) -> QuerySet[Firing]:
    return Firing.objects.visible_to(actor).filter(space=space, artifact__trashed_at=None)
