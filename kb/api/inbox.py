"""A person's inbox, as far as it concerns the token's space, and the pages that they watch."""

from datetime import datetime
from typing import Annotated, Any

from django.utils import timezone
from ninja import Field, Query, Router, Schema, Status
from pydantic import AfterValidator, AwareDatetime

from kb.access import Actor
from kb.actions.notifications import mark_all_read, mark_read
from kb.actions.watching import set_watching
from kb.api.base import PROBLEMS, ApiRequest, Problem, Strict, spelt_out
from kb.api.mentions import PageMention, mention, name_of, to_mention
from kb.api.paging import Page, Paging
from kb.errors import NotAllowed
from kb.models import Artifact, Notification, Watch
from kb.moments import in_utc

router = Router(tags=["inbox"])


class Entry(Schema):
    id: str
    kind: Annotated[Notification.Kind, spelt_out(Notification.Kind)]
    page: PageMention
    comment: str | None
    author: str | None
    happened_at: datetime
    is_read: bool
    url: str


class ReadUntil(Strict):
    until: Annotated[AwareDatetime, AfterValidator(in_utc)] | None = Field(
        None, description="What came later stays unread."
    )


class Watching(Strict):
    watching: bool


@router.get("/inbox", response={200: Page[Entry], PROBLEMS: Problem})
def list_entries(
    request: ApiRequest, paging: Query[Paging], unread: bool = False
) -> dict[str, Any]:
    """The newest first."""
    actor = _person(request)
    entries = Notification.objects.visible_to(actor).select_related("author", "artifact")
    wanted = entries.filter(is_read=False) if unread else entries
    ordered = wanted.defer("artifact__body").order_by("-happened_at", "pk")
    return paging.of(ordered, lambda entry: _entry(actor, entry))


@router.post("/inbox/read", response={204: None, PROBLEMS: Problem})
def read_all(request: ApiRequest, body: ReadUntil) -> Status[None]:
    mark_all_read(actor=request.auth, until=body.until or timezone.now())
    return Status(204, None)


@router.post("/inbox/{notification_id}/read", response={200: Entry, PROBLEMS: Problem})
def read_entry(request: ApiRequest, notification_id: str) -> dict[str, Any]:
    actor = _person(request)
    return _entry(actor, mark_read(actor=actor, notification_id=notification_id))


@router.get("/watching", response={200: Page[PageMention], PROBLEMS: Problem})
def list_watched(request: ApiRequest, paging: Query[Paging]) -> dict[str, Any]:
    actor = _person(request)
    watched = Watch.objects.visible_to(actor).filter(is_watching=True).values("artifact")
    pages = Artifact.objects.visible_to(actor).filter(pk__in=watched).order_by("-updated_at", "pk")
    return paging.of(to_mention(pages), lambda page: mention(actor, page))


@router.put("/artifacts/{id}/watching", response={200: Watching, PROBLEMS: Problem})
def watch(request: ApiRequest, id: str, body: Watching) -> Watching:
    set_watching(actor=request.auth, artifact_id=id, is_watching=body.watching)
    return body


def _person(request: ApiRequest) -> Actor:
    if request.auth.is_agent:
        raise NotAllowed("An agent's token cannot read its owner's inbox.")
    return request.auth


def _entry(actor: Actor, entry: Notification) -> dict[str, Any]:
    return {
        "id": entry.pk,
        "kind": entry.kind,
        "page": mention(actor, entry.artifact),
        "comment": entry.comment_id,
        "author": name_of(entry.author),
        "happened_at": entry.happened_at,
        "is_read": entry.is_read,
        "url": entry.destination,
    }
