"""What a person or agent asks for becomes an edit if they may make it, and else a proposal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from kb.access import Actor
from kb.actions.approval import approve_artifact, set_status
from kb.actions.artifacts import EditConflict, base_at, edit_artifact
from kb.actions.permissions import may_approve, may_edit, may_set_status, role_to_decide
from kb.actions.proposals import propose
from kb.actions.writing import lock_artifact
from kb.content import checked
from kb.contracts.definitions import contract_for
from kb.models import Artifact, Proposal, Revision, Role, Status
from kb.review.writers import needs_someone_else

_PROPOSABLE = {
    Status.RETIRED: Proposal.Operation.RETIRE,
    Status.SUPERSEDED: Proposal.Operation.SUPERSEDE,
}


@dataclass(frozen=True)
class Submitted:
    artifact: Artifact
    proposal: Proposal | None = None


@transaction.atomic
def submit_change(
    *,
    actor: Actor,
    artifact_id: str,
    base_version: int,
    changes: Mapping[str, Any],
    status: Status | None = None,
    summary: str = "",
    donors: Sequence[Revision] = (),
) -> Submitted:
    artifact = lock_artifact(actor, artifact_id, keeps_listings=True)
    base = base_at(artifact, base_version).content
    approves = status == Status.ACCEPTED and may_approve(actor, artifact.space_id)
    is_in_force = artifact.approved_id == artifact.head_id
    if approves and base_version != artifact.version and not is_in_force:
        # Approval is of what the maintainer saw, and the head has moved on.
        raise EditConflict(artifact)
    proposal, version_before = None, artifact.version
    if may_edit(actor, artifact, contract_for(artifact.space_id, artifact.kind)):
        artifact = edit_artifact(
            actor=actor,
            artifact_id=artifact_id,
            base_version=base_version,
            changes=changes,
            summary=summary,
            donors=donors,
        )
    elif checked(base.with_changes(changes)) != base:
        proposal = propose(
            actor=actor,
            artifact_id=artifact_id,
            base_version=base_version,
            changes=changes,
            reason=summary,
        )
    if approves:
        artifact = _approve(actor, artifact, was_edited=artifact.version != version_before)
    elif status and status != artifact.status:
        decided = submit_status(actor=actor, artifact=artifact, status=status, reason=summary)
        return Submitted(decided.artifact, proposal or decided.proposal)
    return Submitted(artifact, proposal)


def _approve(actor: Actor, artifact: Artifact, *, was_edited: bool) -> Artifact:
    """Where a second person is needed, an edit is still saved, and waits for them."""
    if needs_someone_else(actor, artifact):
        if role_to_decide(artifact) < Role.MAINTAINER:
            return set_status(actor=actor, artifact_id=artifact.pk, status=Status.ACCEPTED)
        if was_edited:
            return artifact
    return approve_artifact(actor=actor, artifact_id=artifact.pk, version=artifact.version)


def submit_status(
    *, actor: Actor, artifact: Artifact, status: Status, reason: str = ""
) -> Submitted:
    contract = contract_for(artifact.space_id, artifact.kind)
    if may_set_status(actor, artifact, contract) or status not in _PROPOSABLE:
        changed = set_status(actor=actor, artifact_id=artifact.pk, status=status, reason=reason)
        return Submitted(changed)
    proposal = propose(
        actor=actor,
        artifact_id=artifact.pk,
        base_version=artifact.version,
        operation=_PROPOSABLE[status],
        reason=reason,
    )
    return Submitted(artifact, proposal)
