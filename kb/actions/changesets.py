"""Change sets, and undoing them."""

from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from kb.access import Actor, get_visible, require_role
from kb.actions.audit import record_event
from kb.actions.dream_limits import keep_to_the_limit
from kb.actions.evidence import revert_evidence
from kb.actions.following_contradictions import has_suspensions, undo_contradictions
from kb.actions.imported_comments import remove_imported_comments
from kb.actions.permissions import role_to_decide
from kb.actions.removing_transcripts import revert_steps
from kb.actions.tree import lift_children
from kb.actions.writing import changing, lock_artifact, lock_space, state_of, write_revision
from kb.content import merge_content
from kb.contracts.definitions import kinds_outside_library
from kb.errors import InvalidInput
from kb.merging import MergeConflict
from kb.models import (
    Artifact,
    Change,
    ChangeSet,
    Job,
    Proposal,
    Revision,
    Role,
    RuleTest,
    Space,
    Status,
)
from kb.tree import ancestors_of

# For the apps that kb cannot import. Sent with `changeset`, inside the transaction that undoes it,
# once its pages and kb's own rows are back.
changeset_undone = Signal()


@dataclass(frozen=True)
class Undone:
    changeset: ChangeSet
    reverted: list[Artifact] = field(default_factory=list)
    # Edited after the change set. Those edits still stand.
    kept: list[Artifact] = field(default_factory=list)
    removed_steps: int = 0


@transaction.atomic
def open_changeset(
    *, actor: Actor, space: Space, kind: ChangeSet.Kind, part_of: ChangeSet | None = None
) -> ChangeSet:
    """Writes by `actor.within(changeset)` are then recorded in it."""
    require_role(actor, space.pk, Role.CONTRIBUTOR, "change pages")
    changeset = ChangeSet.objects.create(space=space, kind=kind, author=actor.user, part_of=part_of)
    record_event(actor, "changeset.opened", changeset, space_id=space.pk, kind=str(kind))
    return changeset


@transaction.atomic
def undo_changeset(*, actor: Actor, changeset_id: str) -> Undone:
    changesets = ChangeSet.objects.visible_to(actor)
    lock_space(get_visible(changesets, "change set", pk=changeset_id).space_id)
    original = changesets.get(pk=changeset_id)
    require_role(actor, original.space_id, role_to_undo(original), "undo this")
    if original.undone_by_id:
        raise InvalidInput(f"That change set was already undone, by {original.undone_by_id}.")
    if original.kind == ChangeSet.Kind.UNDO:
        raise InvalidInput("An undo cannot be undone; import again or restore the pages instead.")
    if original.jobs.filter(state__in=[Job.State.RUNNING, Job.State.QUEUED]).exists():
        raise InvalidInput("That change set is still being written; undo it once its job ends.")
    undone = Undone(open_changeset(actor=actor, space=original.space, kind=ChangeSet.Kind.UNDO))
    for change in original.changes.order_by("-id").iterator():
        artifact = lock_artifact(actor, change.artifact_id, with_trash=True)
        if _revert(actor.within(undone.changeset), artifact, change):
            undone.reverted.append(artifact)
        else:
            undone.kept.append(artifact)
    # Last, since a parent may have left the trash only after its child was put back under it.
    for parent in _parents_outside_the_tree(original.space):
        lift_children(actor.within(undone.changeset), parent)
    original.changes.filter(artifact__in=undone.kept).update(later_edit_kept=True)
    _revert_review(actor.within(undone.changeset), original, undone.kept)
    revert_evidence(original)
    undone = replace(undone, removed_steps=revert_steps(original))
    remove_imported_comments(original)
    original.undone_by = undone.changeset
    original.save()
    changeset_undone.send(ChangeSet, changeset=original)
    record_event(actor, "changeset.undone", original, space_id=original.space_id)
    for part in changesets.filter(part_of=original, undone_by=None):
        if actor.has_role(part.space_id, role_to_undo(part)):
            undo_changeset(actor=actor, changeset_id=part.pk)
    return undone


def role_to_undo(changeset: ChangeSet) -> Role:
    changes = changeset.changes
    steers = (
        changes.filter(artifact__approved__isnull=False).exists()
        or changes.filter(state_before__approved_id__gt=0).exists()
        or any(role_to_decide(page) == Role.MAINTAINER for page in _decided_pages(changeset))
        or (changeset.kind == ChangeSet.Kind.DREAM and has_suspensions(changeset))
        or RuleTest.objects.filter(changeset=changeset).exists()
    )
    return Role.MAINTAINER if steers else Role.EDITOR


def _parents_outside_the_tree(space: Space) -> QuerySet[Artifact]:
    parents = space.artifacts.filter(trashed_at=None).values("parent_id")
    left_out = Q(status=Status.REJECTED) | Q(kind__in=kinds_outside_library())
    return space.artifacts.filter(left_out | Q(trashed_at__isnull=False), pk__in=parents)


def _decided_pages(changeset: ChangeSet) -> QuerySet[Artifact]:
    rejected = Q(pk__in=changeset.rejections.values("artifact"))
    decided = Q(pk__in=changeset.decided.values("artifact"))
    return Artifact.objects.filter(rejected | decided).only("kind", "approved")


def _revert_review(actor: Actor, changeset: ChangeSet, kept: list[Artifact]) -> None:
    """What it decided, proposed and flagged. The limit comes last, once the queue is settled."""
    _reopen_decisions(changeset, kept)
    changeset.proposals.filter(state=Proposal.State.OPEN).update(state=Proposal.State.WITHDRAWN)
    undo_contradictions(actor, changeset)
    changeset.conflicts.update(is_undone=True)
    keep_to_the_limit(changeset.space_id)


def _reopen_decisions(changeset: ChangeSet, kept: list[Artifact]) -> None:
    """What was accepted or rejected in it waits again, unless a later edit had to be kept."""
    changeset.rejections.exclude(artifact__in=kept).delete()
    changeset.decided.exclude(artifact__in=kept).update(
        state=Proposal.State.OPEN,
        decided_by=None,
        decided_at=None,
        decided_in=None,
        renewed_at=timezone.now(),
    )


def _revert(actor: Actor, artifact: Artifact, change: Change) -> bool:
    """Returns False where a later edit had to be kept."""
    before, after = change.revision_before, change.revision_after
    # Compared by content, since undoing a later change set leaves a newer but equal revision.
    is_untouched = artifact.content == after.content
    with changing(actor, artifact, "artifact.reverted"):
        if before is None:
            if is_untouched and not artifact.trashed_at:
                artifact.trashed_at = timezone.now()
                artifact.approved = None
        else:
            _revert_state(artifact, change)
            _revert_content(actor, artifact, change)
    return is_untouched or before == after


def _revert_content(actor: Actor, artifact: Artifact, change: Change) -> None:
    before, after = change.revision_before, change.revision_after
    assert before is not None
    try:
        # Read from the revisions as they are now, so that nothing redacted comes back.
        content = merge_content(base=after.content, ours=before.content, theirs=artifact.content)
    except MergeConflict:
        return
    if content == artifact.content:
        return
    before.require_not_hidden()
    was_in_force = artifact.approved is not None and artifact.approved.content == after.content
    revision = write_revision(
        actor,
        artifact,
        content,
        summary="Undid a change set",
        snapshot=before.snapshot if content == before.content else None,
        restoring=before,
    )
    if artifact.approved and artifact.approved.content == content:
        artifact.approved = revision
    elif was_in_force:
        # Approved after the change set: agents go back to what they had before it.
        approved_before = change.state_before["approved_id"]
        is_restored = approved_before == before.pk and content == before.content
        artifact.approved_id = revision.pk if is_restored else approved_before


def _revert_state(artifact: Artifact, change: Change) -> None:
    """Put back each part of the state that nobody has changed again."""
    now = state_of(artifact)
    # Undoing a later change set moves an approval to a newer but equal revision.
    approved_then = Revision.objects.filter(pk=change.state_after["approved_id"]).first()
    if approved_then and artifact.approved and approved_then.content == artifact.approved.content:
        now["approved_id"] = approved_then.pk
    wanted: dict[str, Any] = {
        name: value
        for name, value in change.state_before.items()
        if now[name] == change.state_after[name] != value
    }
    if "is_trashed" in wanted:
        artifact.trashed_at = timezone.now() if wanted.pop("is_trashed") else None
    for name, value in wanted.items():
        setattr(artifact, name, value)
    is_purged = wanted.get("parent_id") and not Artifact.objects.filter(pk=artifact.parent_id)
    if is_purged or artifact in ancestors_of(artifact):
        artifact.parent_id = now["parent_id"]
    if artifact.status != "accepted":
        artifact.approved = None
