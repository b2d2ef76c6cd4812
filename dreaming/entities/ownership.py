"""What people have done to entity pages, which a dream must not reverse."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from dreaming.models import EntityRecord
from kb.models import Artifact, AuditEvent, ChangeSet, Revision, Space, Status, Via

_STATUS_ACTIONS = ["artifact.status_set", "artifact.approved"]
_TRASH_ACTIONS = ["artifact.trashed", "artifact.restored"]


@dataclass(frozen=True)
class Standing:
    record: EntityRecord
    # A person has edited or approved the page, or has put it away.
    is_taken_over: bool
    # A person set the status that the page has.
    status_is_chosen: bool

    @property
    def page(self) -> Artifact:
        return self.record.artifact

    @property
    def is_live(self) -> bool:
        return self.page.status == Status.ACCEPTED and not self.page.trashed_at

    @property
    def is_off_limits(self) -> bool:
        last_write = self.record.changeset
        return self.is_taken_over or bool(last_write and last_write.undone_by_id)


def release_undone(space: Space, evidence: Mapping[str, str]) -> None:
    """An undo stops binding a page once the evidence for it, given by identity, has changed."""
    undone = EntityRecord.objects.filter(space=space, changeset__undone_by__isnull=False)
    moved_on = [r.pk for r in undone if r.evidence != evidence.get(r.identity, "")]
    EntityRecord.objects.filter(pk__in=moved_on).update(changeset=None)


def standings(space: Space) -> dict[str, Standing]:
    """By the entity's identity."""
    by_people = (
        Revision.objects.filter(artifact=OuterRef("artifact"))
        .exclude(via=Via.DREAM)
        .exclude(changeset__kind=ChangeSet.Kind.UNDO)
    )
    records = EntityRecord.objects.filter(space=space).select_related("artifact", "changeset")
    ever_edited = set(records.filter(Exists(by_people)).values_list("pk", flat=True))
    status_chosen = _last_done_by_people(space, _STATUS_ACTIONS)
    trashed = _last_done_by_people(space, _TRASH_ACTIONS)
    found = {}
    for record in records:
        page = record.artifact
        is_taken_over = (
            page.approved_id is not None
            or (page.pk in status_chosen and page.status != Status.ACCEPTED)
            or (page.trashed_at is not None and trashed.get(page.pk) == "artifact.trashed")
            or (record.pk in ever_edited and not _is_as_dreamt(page))
        )
        found[record.identity] = Standing(record, is_taken_over, page.pk in status_chosen)
    return found


def _last_done_by_people(space: Space, actions: list[str]) -> dict[str, str]:
    """By page, the latest of these actions, unless a dream took it. An undo is none of them."""
    pages = EntityRecord.objects.filter(space=space).values("artifact_id")
    events = AuditEvent.objects.filter(subject_id__in=pages, action__in=actions)
    latest = events.order_by("subject_id", "-id").distinct("subject_id")
    rows = latest.values_list("subject_id", "action", "via")
    return {page_id: action for page_id, action, via in rows if via != Via.DREAM}


def _is_as_dreamt(page: Artifact) -> bool:
    """Putting a generated version back hands the page back to dreaming."""
    dreamt = page.revisions.filter(via=Via.DREAM, body=page.body)
    return any(revision.content == page.content for revision in dreamt)
