"""Expiry. An expired item is a retired page: out of search, and otherwise whole."""

from contextlib import suppress
from datetime import date

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from kb.access import Actor
from kb.actions.audit import record_event
from kb.actions.notifications import notify
from kb.actions.permissions import may_set_status
from kb.actions.workshop import lock_item, write_fields
from kb.actions.writing import changing, lock_artifact
from kb.contracts.definitions import contract_for
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.models import Artifact, AuditEvent, Space, Status
from kb.models.artifacts import LIVE
from kb.search.indexing import SEARCHABLE_STATUSES
from kb.workshop.items import KIND, Item, default_expiry
from kb.workshop.listing import items_of

_WARNED = "workshop.warned"
_EXPIRED = "artifact.expired"
_REVIVED = "artifact.revived"


@transaction.atomic
def extend_item(*, actor: Actor, artifact_id: str, until: date | None = None) -> Artifact:
    """Revives an expired item too. Without `until`, it has at least a full lifetime from today."""
    item = lock_item(actor, artifact_id)
    if until and until < timezone.localdate():
        raise InvalidInput("Choose today or a later day for it to expire.")
    contract = contract_for(item.page.space_id, KIND)
    if not item.is_live and not may_set_status(actor, item.page, contract):
        raise NotAllowed("Only a person can revive an item.")
    expires = until or max(item.expires, default_expiry())
    page = write_fields(actor, item, {"expires": expires.isoformat()}, f"Expires on {expires}")
    if not item.is_live:
        _revive(actor, page)
    return page


def apply_expiry_everywhere() -> None:
    """The scheduled task."""
    for space in Space.objects.filter(artifacts__kind=KIND).distinct():
        apply_expiry(space)


def apply_expiry(space: Space) -> None:
    """Warn, expire, and revive what was given a later date. A second run finds nothing to do."""
    actor = Actor.dreaming(space)
    # What agents still read as a library page is for a maintainer to retire.
    items = items_of(actor, space.pk).filter(Q(approved=None) | Q(approved__kind=KIND))
    searchable = map(Item, items.filter(status__in=SEARCHABLE_STATUSES))
    due = [item.page.pk for item in searchable if item.is_overdue or item.is_expiring]
    for artifact_id in [*due, *_edited_since_expiring(items).values_list("pk", flat=True)]:
        # It may have gone to the trash meanwhile.
        with suppress(NotFound), transaction.atomic():
            _settle(actor, Item(lock_artifact(actor, artifact_id)))


def _settle(actor: Actor, item: Item) -> None:
    page = item.page
    if page.kind != KIND:
        return
    if item.is_overdue and page.status in SEARCHABLE_STATUSES:
        _expire(actor, item)
    elif item.is_expiring:
        _warn_once(actor, item)
    elif not item.is_overdue and _edited_since_expiring(Artifact.objects.filter(pk=page.pk)):
        _revive(actor, page)
        if item.is_expiring:
            _warn_once(actor, item)


def _warn_once(actor: Actor, item: Item) -> None:
    """Once for each date and owner."""
    page, expires = item.page, item.expires.isoformat()
    warnings = AuditEvent.objects.filter(action=_WARNED, subject_id=page.pk)
    if page.owner_id and not warnings.filter(details={"expires": expires, "owner": page.owner_id}):
        details: dict[str, int | str] = {"expires": expires, "owner": page.owner_id}
        record_event(actor, _WARNED, page, space_id=page.space_id, **details)
        notify(kind="expiring", artifact=page, user_ids=[page.owner_id], actor=None)


def _expire(actor: Actor, item: Item) -> None:
    page = item.page
    with changing(actor, page, _EXPIRED):
        page.status, page.approved = Status.RETIRED, None
    if page.owner_id and not item.is_closed:
        notify(kind="expired", artifact=page, user_ids=[page.owner_id], actor=None)


def _revive(actor: Actor, page: Artifact) -> None:
    """Back to the status it had, so that expiring is no way to get a candidate accepted."""
    events = AuditEvent.objects.filter(subject_id=page.pk, details__status__in=LIVE)
    last_live = events.order_by("pk").last()
    with changing(actor, page, _REVIVED):
        page.status = last_live.details["status"] if last_live else Status.CANDIDATE


def _edited_since_expiring(items: QuerySet[Artifact]) -> QuerySet[Artifact]:
    """Those that the clock retired, as opposed to a person, and that have changed since."""
    events = AuditEvent.objects.filter(subject_id=OuterRef("pk")).order_by("-pk")
    last = events.filter(action__in=[_EXPIRED, _REVIVED, "artifact.status_set"])
    retired = items.filter(status=Status.RETIRED).alias(cause=Subquery(last.values("action")[:1]))
    return retired.filter(cause=_EXPIRED, updated_at__gt=Subquery(last.values("created_at")[:1]))
