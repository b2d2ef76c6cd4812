"""Statuses, approval and the verified mark."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from kb.access import Actor, require_role
from kb.actions import rejections
from kb.actions.audit import record_event
from kb.actions.dream_limits import settle_candidate
from kb.actions.notifications import notify
from kb.actions.permissions import may_approve, may_set_status, role_to_accept
from kb.actions.tree import lift_children
from kb.actions.writing import changing, lock_artifact
from kb.contracts.definitions import Contract, contract_for, steering_kinds
from kb.contracts.findings import findings_for, first_error
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact, Revision, Role, Space, Status, Via
from kb.models.artifacts import LIVE
from kb.review import fingerprints
from kb.review.writers import needs_someone_else, people_who_asked


class NeedsSecondPerson(NotAllowed):
    def __init__(self) -> None:
        super().__init__(
            "This space needs a second person: you, your agent or your import wrote some of "
            "this, so another maintainer must approve it."
        )


class ChangedSinceSeen(InvalidInput):
    def __init__(self) -> None:
        super().__init__("It has changed since you looked, so nothing was decided. Read it again.")


@transaction.atomic
def approve_artifact(*, actor: Actor, artifact_id: str, version: int) -> Artifact:
    """Accept the page, and let the version that the maintainer saw reach agents."""
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.MAINTAINER, "approve")
    if not may_approve(actor, artifact.space_id):
        raise NotAllowed("Only a person can approve.")
    revision = artifact.revisions.filter(version=version).first()
    if revision is None:
        raise InvalidInput(f"This page has no version {version}; it is at {artifact.version}.")
    if needs_someone_else(actor, artifact, version):
        raise NeedsSecondPerson
    _refuse_errors(artifact, revision, contract_for(artifact.space_id, revision.kind))
    if artifact.approved or artifact.status == Status.CANDIDATE:
        tell_writers(actor, artifact, "proposal-accepted", version)
    if artifact.approved:
        edit = fingerprints.of_edit(artifact.pk, artifact.approved.content, revision.content)
        rejections.forget(artifact.space_id, edit)
    else:
        rejections.forget(artifact.space_id, fingerprints.of_page(revision.content))
    with changing(actor, artifact, "artifact.approved"):
        artifact.approved = None if revision.kind == "workshop" else revision
        artifact.status = Status.ACCEPTED
    settle_candidate(actor, artifact)
    retire_what_it_supersedes(actor, artifact)
    return artifact


def approve_together(*, actor: Actor, versions: Mapping[str, int]) -> dict[str, str]:
    """Approve what can be. Returns, by id, why any page could not."""
    refused = {}
    with transaction.atomic():
        pages = Artifact.objects.visible_to(actor).filter(pk__in=versions)
        for artifact_id in sorted(versions):
            # One of the others may just have superseded it.
            if pages.filter(pk=artifact_id, status=Status.SUPERSEDED).exists():
                continue
            try:
                approve_artifact(
                    actor=actor, artifact_id=artifact_id, version=versions[artifact_id]
                )
            except (InvalidInput, NeedsSecondPerson) as error:
                refused[artifact_id] = str(error)
        # A candidate may have been accepted only after the page that supersedes it.
        for artifact_id in sorted(versions.keys() - refused.keys()):
            retire_what_it_supersedes(actor, lock_artifact(actor, artifact_id))
    return refused


@transaction.atomic
def set_status(*, actor: Actor, artifact_id: str, status: Status, reason: str = "") -> Artifact:
    """A person's rejection is remembered, with its `reason`."""
    artifact = lock_artifact(actor, artifact_id)
    contract = contract_for(artifact.space_id, artifact.kind)
    if not may_set_status(actor, artifact, contract):
        needed = Role.MAINTAINER if artifact.approved_id else role_to_accept(contract)
        require_role(actor, artifact.space_id, needed, "change this page's status")
        raise NotAllowed("You can propose a new status for this page, but not set it.")
    status = checked_status(status)
    if status == Status.ACCEPTED != artifact.status and actor.via != Via.IMPORT:
        _refuse_errors(artifact, artifact.head_revision, contract)
    if actor.via == Via.IMPORT and artifact.status == Status.REJECTED and was_rejected(artifact):
        return artifact
    if actor.via == Via.PERSON and contract.layer != "workshop" and status != artifact.status:
        _note_verdict(actor, artifact, status, reason)
    with changing(actor, artifact, "artifact.status_set"):
        artifact.status = status
        if status != Status.ACCEPTED:
            # Coming back into force takes a fresh look.
            artifact.approved = None
    if status == Status.REJECTED:
        lift_children(actor, artifact)
    settle_candidate(actor, artifact)
    return artifact


@transaction.atomic
def mark_verified(*, actor: Actor, artifact_id: str, version: int) -> Artifact:
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.EDITOR, "verify a page")
    if version != artifact.version:
        raise InvalidInput(f"The page is now at version {artifact.version}; read that one first.")
    artifact.verified_version, artifact.verified_by = version, actor.user
    artifact.verified_at = timezone.now()
    artifact.save(update_fields=["verified_version", "verified_by", "verified_at"])
    record_event(actor, "artifact.verified", artifact, space_id=artifact.space_id, version=version)
    return artifact


def awaiting_approval(actor: Actor, space: Space) -> QuerySet[Artifact]:
    """What would steer agents once approved, and edits of what already does."""
    never_approved = Q(kind__in=steering_kinds(), approved=None)
    edited_since = Q(approved__isnull=False) & ~Q(approved=F("head"))
    pages = Artifact.objects.visible_to(actor).filter(never_approved | edited_since, space=space)
    # A decision that its source calls pending is not the team's yet, so it is never offered.
    undecided = Q(kind="decision", origin=Via.IMPORT, status=Status.CANDIDATE)
    return pages.filter(status__in=LIVE).exclude(undecided)


def retire_what_it_supersedes(actor: Actor, artifact: Artifact) -> None:
    """A `supersedes` link takes effect when a maintainer approves the revision that has it."""
    if artifact.approved is None or artifact.status != Status.ACCEPTED:
        return
    links = artifact.approved.links.filter(
        relation="supersedes",
        inverse=False,
        target__status=Status.ACCEPTED,
        target__trashed_at=None,
    )
    for target_id in links.exclude(target=artifact).values_list("target_id", flat=True):
        set_status(actor=actor, artifact_id=target_id, status=Status.SUPERSEDED)


def checked_status(status: str) -> Status:
    """Only an import stages a page."""
    choices = [choice for choice in Status.values if choice != Status.STAGED]
    if status not in choices:
        raise InvalidInput(f"There is no such status; use one of {', '.join(choices)}.")
    return Status(status)


def refuse_if_changed(versions: Sequence[int], seen: Sequence[int]) -> None:
    if tuple(versions) != tuple(seen):
        raise ChangedSinceSeen


def was_rejected(artifact: Artifact) -> bool:
    """Whether a person has rejected what the page now says, here or as another page."""
    fingerprint = fingerprints.of_page(artifact.content)
    return rejections.rejection_of(artifact.space_id, fingerprint) is not None


def tell_writers(actor: Actor, artifact: Artifact, kind: str, version: int) -> None:
    """Call it before the decision is saved, while their versions still wait."""
    if user_ids := people_who_asked(artifact, version) - {actor.user and actor.user.pk}:
        notify(kind=kind, artifact=artifact, user_ids=sorted(user_ids), actor=actor)


def _note_verdict(actor: Actor, artifact: Artifact, status: Status, reason: str) -> None:
    if status == Status.REJECTED:
        prints = rejections.fingerprints_of_candidate(artifact)
        rejections.remember(actor, artifact, prints, reason)
    elif status == Status.ACCEPTED:
        rejections.forget(artifact.space_id, fingerprints.of_page(artifact.content))
    if artifact.status == Status.CANDIDATE and status in (Status.ACCEPTED, Status.REJECTED):
        tell_writers(actor, artifact, f"proposal-{status}", artifact.version)


def _refuse_errors(artifact: Artifact, revision: Revision, contract: Contract) -> None:
    if error := first_error(findings_for(artifact, revision, contract)):
        raise InvalidInput(f"It cannot be accepted yet. {error.message} {error.fix}")
