"""The rows behind the figures, as lines of a list."""

from django.urls import reverse
from django.utils import timezone

from dreaming.entries import Chip, Entry, about, citation_url, kind_chip, title_of
from dreaming.models import Chore
from kb.access import Actor
from kb.models import Citation, Firing, Role
from kb.review.queue import Item
from kb.texts import counted

_EFFECT_TONES = {Firing.Effect.FOLLOWED.value: "good", Firing.Effect.IGNORED.value: "warn"}


def claim_entry(actor: Actor, row: Citation) -> Entry:
    page = row.artifact
    return about(
        actor,
        page,
        url=citation_url(page, row),
        chips=(kind_chip(page),),
        detail=f"“{row.claim}” {row.explanation}",
        when=page.updated_at,
    )


def duplicate_entry(actor: Actor, row: Chore) -> Entry:
    return Entry(
        title=f"{title_of(actor, row.page)} and {title_of(actor, row.other)}",
        url=row.page.get_absolute_url(),
        page_id=row.page_id,
    )


def queue_entry(actor: Actor, item: Item) -> Entry:
    return Entry(
        title=item.title,
        url=item.url,
        chips=(Chip(item.label),),
        detail=item.summary,
        when=item.since,
        amount=days_waited(item),
    )


def days_waited(item: Item) -> int:
    return max((timezone.now() - item.since).days, 0)


def firing_entry(actor: Actor, row: Firing) -> Entry:
    """Who was working when is for maintainers, so others get the day alone."""
    chips = [Chip(row.get_effect_display(), _EFFECT_TONES.get(row.effect, ""))]
    chips += [Chip("The mistake came back", "bad")] if row.mistake_returned else []
    is_maintainer = actor.has_role(row.space_id, Role.MAINTAINER)
    step = row.effect_step or row.step
    has_step = is_maintainer and row.transcript_id and step
    url = reverse("transcript-step", args=[row.transcript_id, step]) if has_step else None
    at = row.created_at
    return about(
        actor,
        row.artifact,
        url=url and f"{url}#step-{step}",
        chips=tuple(chips),
        detail=f"{row.get_outcome_display()} on {at.day} {at:%B}, {counted(row.tokens, 'token')}",
        when=at if is_maintainer else None,
        amount=row.tokens,
    )
