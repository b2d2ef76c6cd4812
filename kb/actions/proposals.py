"""Changes that wait for a person."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from kb.access import Actor, get_visible, require_role
from kb.actions import dream_limits, rejections
from kb.actions.agent_limits import admit_to_queue, refuse_injected
from kb.actions.approval import NeedsSecondPerson, refuse_if_changed, set_status
from kb.actions.artifacts import EditConflict, merged_with_head, revision_at, write_edit
from kb.actions.audit import record_event
from kb.actions.notifications import notify
from kb.actions.permissions import may_approve
from kb.actions.screening import screened_content
from kb.actions.supersession import supersede
from kb.actions.writing import lock_artifact
from kb.content import LONGEST_DESCRIPTION, Content, check_json, checked, one_line
from kb.contracts.definitions import contract_for
from kb.contracts.findings import Finding, findings_for
from kb.errors import InvalidInput
from kb.models import Artifact, Proposal, Revision, Role, Status, Via
from kb.models.artifacts import LIVE
from kb.review import fingerprints
from kb.review.combining import combined, is_generated_entity, refuse_lost_citations
from kb.review.evidence import checked_evidence, not_among
from kb.review.grounds import Grounds
from kb.review.outcomes import Outcome
from kb.transcripts.uses import note_uses

MOST_MERGED = 10
_Operation = Proposal.Operation
_PROPOSABLE = [_Operation.EDIT, _Operation.MERGE, _Operation.SUPERSEDE, _Operation.RETIRE]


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
    absorbing: Mapping[str, int] | None = None,
    successor_id: str | None = None,
    score: float = 0,
    grounds: Grounds | None = None,
) -> Proposal:
    """Proposing the same thing again adds its evidence to the proposal that is open.

    A merge is `absorbing` other pages, by id and version. Its `changes` are made to the pages
    joined end to end. `score` ranks a dream's proposals, and `grounds` are its counts.
    """
    page = lock_artifact(actor, artifact_id)
    require_role(actor, page.space_id, Role.CONTRIBUTOR, "propose changes")
    if operation not in _PROPOSABLE:
        raise InvalidInput(f"A proposal is one of: {', '.join(_PROPOSABLE)}.")
    proposal = Proposal(
        space_id=page.space_id,
        artifact=page,
        operation=operation,
        base=revision_at(page, base_version),
        reason=one_line(reason, "The reason", LONGEST_DESCRIPTION),
        evidence=checked_evidence(page, evidence, actor),
        score=dream_limits.checked_score(score),
        author=actor.user,
        via=actor.via,
        changeset=actor.changeset,
    )
    absorbed = _absorbed(actor, page, absorbing or {}) if operation == _Operation.MERGE else []
    if operation == _Operation.SUPERSEDE and successor_id:
        proposal.successor = _other_page(actor, page, successor_id)
        _require_live_in_library(proposal.successor)
    _describe(actor, proposal, changes or {}, absorbed)
    if grounds:
        grounds.put_on(proposal)
        proposal.fingerprint = fingerprints.on_grounds(proposal.fingerprint, grounds)
    refuse_injected(actor, proposal.payload)
    rejections.refuse_if_rejected(actor, page.space_id, proposal.fingerprint)
    if twin := _open_twin(actor, proposal):
        proposal = _strengthened(twin, proposal)
    else:
        admit_to_queue(actor, page.space_id)
        if actor.via == Via.DREAM:
            dream_limits.admit(proposal)
        proposal.save()
        proposal.absorbed.add(*absorbed)
    note_uses(actor, proposal, [proposal.payload, proposal.evidence])
    record_event(actor, "proposal.made", proposal, space_id=page.space_id, page=page.pk)
    return proposal


def _describe(
    actor: Actor, proposal: Proposal, changes: Mapping[str, Any], absorbed: list[Revision]
) -> None:
    page_id, base = proposal.artifact_id, proposal.base.content
    start = combined(base, absorbed) if absorbed else base
    proposed, proposal.reason = screened_content(
        actor,
        proposal.space_id,
        checked(start.with_changes(changes)),
        base=start,
        note=proposal.reason,
    )
    contract_for(proposal.space_id, proposed.kind)
    if proposal.changes_text:
        proposal.payload = proposed.changes_from(base)
    if absorbed:
        refuse_lost_citations(proposed, [base, *(other.content for other in absorbed)])
        proposal.fingerprint = fingerprints.of_merge([page_id, *(r.artifact_id for r in absorbed)])
    elif proposal.operation != _Operation.EDIT:
        successor_id = proposal.successor_id
        proposal.fingerprint = fingerprints.of_ending(proposal.operation, page_id, successor_id)
    elif proposal.payload:
        proposal.fingerprint = fingerprints.of_edit(page_id, base, proposed)
    else:
        raise InvalidInput("The proposal changes nothing.")


def _absorbed(actor: Actor, page: Artifact, versions: Mapping[str, int]) -> list[Revision]:
    if not 1 <= len(versions) < MOST_MERGED:
        raise InvalidInput(f"A merge joins from 2 to {MOST_MERGED} pages.")
    others = [_other_page(actor, page, pk) for pk in sorted(versions)]
    are_generated = all(is_generated_entity(one) for one in (page, *others))
    for one in (page, *others):
        (_require_live if are_generated else _require_live_in_library)(one)
    return [revision_at(other, versions[other.pk]) for other in others]


def _other_page(actor: Actor, page: Artifact, other_id: str) -> Artifact:
    pages = Artifact.objects.visible_to(actor).filter(space_id=page.space_id)
    other = get_visible(pages, "page", pk=other_id)
    if other == page:
        raise InvalidInput("Choose a page other than this one.")
    return other


def _require_live_in_library(page: Artifact) -> None:
    if page.is_folder or contract_for(page.space_id, page.kind).layer != "library":
        raise InvalidInput(f"“{page.title}” is a folder, a workshop item or an entity page.")
    _require_live(page)


def _require_live(page: Artifact) -> None:
    if page.status not in LIVE:
        raise InvalidInput(f"“{page.title}” is already {page.status}.")


def _open_twin(actor: Actor, new: Proposal) -> Proposal | None:
    same = Proposal.objects.filter(
        space_id=new.space_id, fingerprint=new.fingerprint, state=Proposal.State.OPEN
    )
    same = same.filter(actor.sparing_private("pk", "proposal"))
    for twin in same.filter(artifact__trashed_at=None).order_by("created_at"):
        if not new.changes_text or (twin.base_id, twin.payload) == (new.base_id, new.payload):
            return twin
        if new.operation == _Operation.MERGE:
            # A person's own wording is not thrown away for being the second.
            if new.via != Via.PERSON:
                return twin
        elif (content := Outcome(twin, new.artifact).content) is not None and (
            content == Outcome(new, new.artifact).content
        ):
            return twin
    return None


def _strengthened(twin: Proposal, repeat: Proposal) -> Proposal:
    if added := not_among(twin.evidence, repeat.evidence):
        twin.evidence += added
        twin.renewed_at = timezone.now()
        check_json(twin.evidence, "The quotations")
    if repeat.via == Via.DREAM:
        twin.score = max(twin.score, repeat.score)
    elif twin.via == Via.DREAM:
        # Someone else now asks for it too, so it must not expire or be displaced.
        twin.author, twin.via, twin.changeset = repeat.author, repeat.via, repeat.changeset
    twin.save()
    return twin


@transaction.atomic
def accept_proposal(
    *,
    actor: Actor,
    proposal_id: str,
    versions: Sequence[int] | None = None,
    edited: Content | None = None,
) -> Proposal:
    """`versions` are the `Outcome.versions` that the reviewer saw; `edited` is their own wording.

    Raises EditConflict, and leaves it open, if the page has since changed in the same place.
    """
    outcome = _open_for_deciding(actor, proposal_id)
    proposal, page = outcome.proposal, outcome.page
    if edited is not None and versions and proposal.changes_text:
        edited = merged_with_head(page, versions[0], edited.as_dict())
        versions = (page.version, *versions[1:])
    if edited is not None:
        shown = outcome.content or outcome.proposed
        edited, _ = screened_content(actor, page.space_id, checked(edited), base=shown)
    refuse_if_changed(outcome.versions, outcome.versions if versions is None else versions)
    if outcome.obstacle:
        raise InvalidInput(outcome.obstacle)
    if proposal.changes_text:
        _accept_text(actor, outcome, edited)
    elif proposal.successor:
        supersede(actor, page.pk, proposal.successor, "Named its successor")
    else:
        is_retired = proposal.operation == _Operation.RETIRE
        status = Status.RETIRED if is_retired else Status.SUPERSEDED
        set_status(actor=actor, artifact_id=page.pk, status=status)
    rejections.forget(page.space_id, proposal.fingerprint)
    return _close(actor, outcome, Proposal.State.ACCEPTED)


@transaction.atomic
def reject_proposal(*, actor: Actor, proposal_id: str, reason: str = "") -> Proposal:
    outcome = _open_for_deciding(actor, proposal_id)
    proposal = outcome.proposal
    rejections.remember(actor, outcome.page, [proposal.fingerprint], reason, proposal)
    return _close(actor, outcome, Proposal.State.REJECTED)


def needs_someone_else_to_accept(actor: Actor, outcome: Outcome) -> bool:
    page = outcome.page
    if not (outcome.proposal.changes_text and page.approved_id and page.space.needs_second_person):
        return False
    return actor.user is not None and actor.user.pk in outcome.writers()


def _accept_text(actor: Actor, outcome: Outcome, edited: Content | None) -> None:
    proposal, page = outcome.proposal, outcome.page
    if needs_someone_else_to_accept(actor, outcome):
        raise NeedsSecondPerson
    if (content := edited or outcome.content) is None:
        raise EditConflict(page)
    parts = outcome.donors if outcome.absorbed else []
    refuse_lost_citations(content, [part.content for part in parts])
    is_reworded = content != outcome.content
    writers = outcome.writers() | ({actor.user.pk} if actor.user and is_reworded else set())
    if content != page.content:
        known_errors = _errors(page)
        write_edit(
            actor,
            page,
            checked(content),
            summary="Merged other pages into this one" if parts else "Accepted a proposed edit",
            approves=may_approve(actor, page.space_id)
            and not (is_reworded and page.space.needs_second_person),
            donors=outcome.donors,
        )
        if error := next((one for one in _errors(page) if one not in known_errors), None):
            raise InvalidInput(f"It cannot be accepted yet. {error.message} {error.fix}")
        proposal.result, proposal.writer_ids = page.head, sorted(writers)
    for other in outcome.absorbed:
        supersede(actor, other.pk, page, "Merged into another page")


def _errors(page: Artifact) -> list[Finding]:
    findings = findings_for(page, page.head_revision, contract_for(page.space_id, page.kind))
    return [finding for finding in findings if finding.severity == "error"]


def _open_for_deciding(actor: Actor, proposal_id: str) -> Outcome:
    proposals = Proposal.objects.visible_to(actor).exclude(operation=_Operation.NEW)
    # The page is locked first, as it is when proposing.
    page = lock_artifact(actor, get_visible(proposals, "proposal", pk=proposal_id).artifact_id)
    outcome = Outcome(proposals.select_for_update().get(pk=proposal_id), page)
    require_role(actor, page.space_id, outcome.role, "decide this proposal")
    if outcome.proposal.state != Proposal.State.OPEN:
        raise InvalidInput(f"This proposal was already {outcome.proposal.state}.")
    return outcome


def _close(actor: Actor, outcome: Outcome, state: Proposal.State) -> Proposal:
    proposal, page = outcome.proposal, outcome.page
    proposal.state, proposal.decided_by, proposal.decided_at = state, actor.user, timezone.now()
    proposal.decided_in = actor.changeset
    proposal.save()
    details: dict[str, Any] = {"page": page.pk, "version": page.version}
    record_event(actor, f"proposal.{state}", proposal, space_id=page.space_id, **details)
    if proposal.author_id and proposal.author != actor.user:
        notify(kind=f"proposal-{state}", artifact=page, user_ids=[proposal.author_id], actor=actor)
    return proposal
