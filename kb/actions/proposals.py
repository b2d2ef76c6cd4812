"""Changes that wait for a person."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from kb.access import Actor, get_visible, require_role
from kb.actions.approval import set_status
from kb.actions.artifacts import edit_artifact, revision_at
from kb.actions.audit import record_event
from kb.actions.permissions import role_to_accept
from kb.actions.writing import lock_artifact
from kb.content import LONGEST_DESCRIPTION, check_json, checked, one_line
from kb.contracts.definitions import contract_for
from kb.errors import InvalidInput
from kb.linking.citations import evidence_in, text_of
from kb.linking.resolver import Resolver
from kb.markup.quotes import find_quote
from kb.models import Artifact, Proposal, Role, Status

_NEW_STATUS = {
    Proposal.Operation.RETIRE: Status.RETIRED,
    Proposal.Operation.SUPERSEDE: Status.SUPERSEDED,
}


@transaction.atomic
def propose(
    *,
    actor: Actor,
    artifact_id: str,
    base_version: int,
    operation: Proposal.Operation = Proposal.Operation.EDIT,
    changes: Mapping[str, Any] | None = None,
    reason: str = "",
    evidence: Sequence[Mapping[str, str]] = (),
) -> Proposal:
    """Proposing the same thing again adds its evidence to the proposal that is open."""
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.CONTRIBUTOR, "propose changes")
    if operation not in Proposal.Operation.values:
        raise InvalidInput(f"A proposal is one of: {', '.join(Proposal.Operation.values)}.")
    base = revision_at(artifact, base_version)
    proposed = checked(base.content.with_changes(changes or {}))
    contract_for(artifact.space_id, proposed.kind)
    payload = proposed.changes_from(base.content)
    if operation == Proposal.Operation.EDIT and not payload:
        raise InvalidInput("The proposal changes nothing.")
    quotations = _checked_evidence(artifact, evidence)
    proposal = artifact.proposals.filter(
        state=Proposal.State.OPEN, operation=operation, base=base, payload=payload
    ).first() or Proposal(
        space_id=artifact.space_id,
        artifact=artifact,
        operation=operation,
        base=base,
        payload=payload,
        reason=one_line(reason, "The reason", LONGEST_DESCRIPTION),
        author=actor.user,
        via=actor.via,
        changeset=actor.changeset,
    )
    proposal.evidence += [item for item in quotations if item not in proposal.evidence]
    check_json(proposal.evidence, "The quotations")
    proposal.save()
    record_event(actor, "proposal.made", proposal, space_id=artifact.space_id, page=artifact.pk)
    return proposal


@transaction.atomic
def accept_proposal(*, actor: Actor, proposal_id: str) -> Proposal:
    """Raises EditConflict, and leaves it open, if the page has since changed in the same place."""
    proposal = _decide(actor, proposal_id, Proposal.State.ACCEPTED)
    if proposal.operation == Proposal.Operation.EDIT:
        edit_artifact(
            actor=actor,
            artifact_id=proposal.artifact_id,
            base_version=proposal.base.version,
            changes=proposal.payload,
            summary="Accepted a proposed edit",
        )
    else:
        status = _NEW_STATUS[Proposal.Operation(proposal.operation)]
        set_status(actor=actor, artifact_id=proposal.artifact_id, status=status)
    return proposal


@transaction.atomic
def reject_proposal(*, actor: Actor, proposal_id: str) -> Proposal:
    return _decide(actor, proposal_id, Proposal.State.REJECTED)


def role_to_decide(artifact: Artifact) -> Role:
    if artifact.approved_id:
        return Role.MAINTAINER
    return max(Role.EDITOR, role_to_accept(contract_for(artifact.space_id, artifact.kind)))


def _decide(actor: Actor, proposal_id: str, state: Proposal.State) -> Proposal:
    proposals = Proposal.objects.visible_to(actor)
    # The page is locked first, as it is when proposing.
    artifact = lock_artifact(actor, get_visible(proposals, "proposal", pk=proposal_id).artifact_id)
    proposal = proposals.select_for_update().get(pk=proposal_id)
    require_role(actor, proposal.space_id, role_to_decide(artifact), "decide this proposal")
    if proposal.state != Proposal.State.OPEN:
        raise InvalidInput(f"This proposal was already {proposal.state}.")
    proposal.state, proposal.decided_by, proposal.decided_at = state, actor.user, timezone.now()
    proposal.save()
    record_event(actor, f"proposal.{state}", proposal, space_id=artifact.space_id, page=artifact.pk)
    return proposal


def _checked_evidence(
    artifact: Artifact, evidence: Sequence[Mapping[str, str]]
) -> list[dict[str, str]]:
    if not all(isinstance(item.get(key), str) for item in evidence for key in ("target", "quote")):
        raise InvalidInput("Each piece of evidence needs a target and a quote, both text.")
    pairs = dict.fromkeys((item["target"], item["quote"]) for item in evidence)
    quotations = [{"target": target, "quote": quote} for target, quote in pairs]
    check_json(quotations, "The quotations")
    resolver = Resolver(artifact.space_id, (item["target"] for item in quotations))
    for item in quotations:
        found = resolver.find([item["target"]], linking_id=artifact.pk)
        source = evidence_in(found, citing_id=artifact.pk)
        if source is None or not find_quote(text_of(source), item["quote"]):
            raise InvalidInput(f"The quotation is not in {item['target'][:60]!r}.")
    return quotations
