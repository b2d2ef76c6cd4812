"""What people have done to entity pages, which a dream must not reverse."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from django.db.models import QuerySet

from dreaming.entities.amendments import Amendments, amendments_of
from dreaming.entities.catalogue import Candidate
from dreaming.entities.names import key_for
from dreaming.entities.sections import parts_of
from dreaming.models import EntityRecord
from kb.models import Artifact, AuditEvent, ChangeSet, Revision, Space, Status, Via

_STATUS_ACTIONS = ["artifact.status_set", "artifact.approved"]
_TRASH_ACTIONS = ["artifact.trashed", "artifact.restored"]


@dataclass(frozen=True)
class Standing:
    record: EntityRecord
    amendments: Amendments
    # A person has changed its generated text, approved it, or put it away.
    is_taken_over: bool
    # A person set the status that the page has.
    status_is_chosen: bool

    @property
    def page(self) -> Artifact:
        return self.record.artifact

    @property
    def key(self) -> str:
        return self.record.key or key_for(self.page.title)

    @property
    def is_live(self) -> bool:
        return self.page.status == Status.ACCEPTED and not self.page.trashed_at

    @property
    def is_cared_for(self) -> bool:
        """A person has added to it, or has brought it back."""
        return (
            self.status_is_chosen
            or self.amendments != Amendments()
            or bool(parts_of(self.page.body).own)
        )

    @property
    def is_off_limits(self) -> bool:
        return self.is_taken_over or self.is_undone

    @property
    def is_undone(self) -> bool:
        last_write = self.record.changeset
        return bool(last_write and last_write.undone_by_id)


def release_undone(space: Space, evidence: Mapping[str, str]) -> None:
    """An undo stops binding a page once the evidence for it, given by identity, has changed."""
    undone = EntityRecord.objects.filter(space=space, changeset__undone_by__isnull=False)
    moved_on = [r.pk for r in undone if r.evidence != evidence.get(r.identity, r.evidence)]
    EntityRecord.objects.filter(pk__in=moved_on).update(changeset=None)


def follow_renamed(space: Space, candidates: Iterable[Candidate]) -> None:
    """An entity keeps its page when one of its other names becomes the main one."""
    records = EntityRecord.objects.filter(space=space).exclude(artifact__status=Status.SUPERSEDED)
    by_key = dict(records.values_list("key", "pk"))
    taken = set(EntityRecord.objects.filter(space=space).values_list("identity", flat=True))
    for candidate in candidates:
        earlier = sorted(candidate.keys & by_key.keys())
        if earlier and candidate.identity not in taken:
            records.filter(pk=by_key[earlier[0]]).update(
                key=candidate.key, identity=candidate.identity
            )


def standings(space: Space) -> dict[str, Standing]:
    """By the entity's identity."""
    return _standings(EntityRecord.objects.filter(space=space))


def standing_of(page: Artifact) -> Standing | None:
    """None for a page that dreaming does not keep."""
    return next(iter(_standings(EntityRecord.objects.filter(artifact=page)).values()), None)


def _standings(records: QuerySet[EntityRecord]) -> dict[str, Standing]:
    amended = _amended(records)
    status_chosen = _last_done_by_people(records, _STATUS_ACTIONS)
    trashed = _last_done_by_people(records, _TRASH_ACTIONS)
    found = {}
    for record in records.select_related("artifact", "changeset").order_by("identity"):
        page = record.artifact
        amendments = amended.get(page.pk, Amendments())
        is_taken_over = (
            page.approved_id is not None
            or (page.pk in status_chosen and page.status != Status.ACCEPTED)
            or (page.trashed_at is not None and trashed.get(page.pk) == "artifact.trashed")
            or amendments.is_rewritten
        )
        is_chosen = page.pk in status_chosen
        found[record.identity] = Standing(record, amendments, is_taken_over, is_chosen)
    return found


def _amended(records: QuerySet[EntityRecord]) -> dict[str, Amendments]:
    by_people = Revision.objects.filter(artifact__in=records.values("artifact")).exclude(
        via=Via.DREAM
    )
    by_people = by_people.exclude(changeset__kind=ChangeSet.Kind.UNDO)
    revisions = Revision.objects.filter(artifact__in=by_people.values("artifact"))
    in_order = revisions.select_related("changeset").order_by("artifact", "version")
    histories = groupby(in_order, key=lambda revision: revision.artifact_id)
    return {page_id: amendments_of(list(history)) for page_id, history in histories}


def _last_done_by_people(records: QuerySet[EntityRecord], actions: list[str]) -> dict[str, str]:
    """By page, the latest of these actions, unless a dream took it. An undo is none of them."""
    pages = records.values("artifact_id")
    events = AuditEvent.objects.filter(subject_id__in=pages, action__in=actions)
    latest = events.order_by("subject_id", "-id").distinct("subject_id")
    rows = latest.values_list("subject_id", "action", "via")
    return {page_id: action for page_id, action, via in rows if via != Via.DREAM}
