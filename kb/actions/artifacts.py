"""Creating and editing pages."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.agent_limits import admit_page, refuse_injected
from kb.actions.approval import checked_status, retire_what_it_supersedes, was_rejected
from kb.actions.dream_limits import admit_candidate
from kb.actions.permissions import may_accept, may_approve, may_edit
from kb.actions.rejections import refuse_if_rejected
from kb.actions.screening import screened_content
from kb.actions.tree import checked_parent, checked_position, lift_children
from kb.actions.writing import changing, lock_artifact, lock_space, write_revision
from kb.content import Content, checked, merge_content
from kb.contracts.definitions import Contract, contract_for
from kb.contracts.findings import findings_for, first_error
from kb.errors import InvalidInput, LorewellError, NotAllowed
from kb.merging import MergeConflict
from kb.models import Artifact, Revision, Role, Snapshot, Source, Space, Status, Via
from kb.review import fingerprints
from kb.stamps import NO_STAMP, Stamp, Version


class EditConflict(LorewellError):
    def __init__(self, current: Artifact, *, is_base_purged: bool = False) -> None:
        why = (
            "and the one that you edited has expired"
            if is_base_purged
            else "which changed the same place"
        )
        super().__init__(f"The page is now at version {current.version}, {why}.")
        self.current = current


@transaction.atomic
def create_artifact(
    *,
    actor: Actor,
    space: Space,
    content: Content,
    status: Status = Status.ACCEPTED,
    approve: bool = False,
    parent_id: str | None = None,
    position: int | None = None,
    source: Source | None = None,
    path: str = "",
    snapshot: Snapshot | None = None,
    score: float = 0,
    artifact_id: str | None = None,
) -> Artifact:
    """Saves even what the actor or the contract cannot accept: that becomes a candidate.

    What a person has rejected is refused to a machine. An import stores it, still rejected.
    `score` ranks a dream's candidate.
    """
    require_role(actor, space.pk, Role.CONTRIBUTOR, "add pages")
    content, _ = screened_content(actor, space.pk, checked(content))
    status = checked_status(status)
    if any(origin and origin.space_id != space.pk for origin in (source, snapshot)):
        raise InvalidInput("A page's source must be in the page's own space.")
    lock_space(space.pk)
    contract = contract_for(space.pk, content.kind)
    if actor.is_machine and _is_reviewed(actor, contract):
        refuse_if_rejected(actor, space.pk, fingerprints.of_page(content))
    refuse_injected(actor, content.as_dict())
    admit_page(actor, space.pk, content.kind)
    parent = checked_parent(actor, space.pk, parent_id)
    artifact = Artifact(
        space=space,
        parent=parent,
        position=checked_position(space.pk, parent.pk if parent else None, position),
        status=status if may_accept(actor, space.pk, contract) else Status.CANDIDATE,
        version=0,
        origin=actor.via,
        owner=actor.user,
        source=source,
        path=path,
    )
    artifact.pk = artifact_id or artifact.pk
    with changing(actor, artifact, "artifact.created"):
        write_revision(actor, artifact, content, snapshot=snapshot)
        if actor.via == Via.IMPORT:
            _keep_rejected(artifact)
        elif artifact.status == Status.ACCEPTED:
            _settle_new_page(actor, artifact, contract, approve=approve)
    if actor.via == Via.DREAM and contract.layer == "library":
        admit_candidate(actor, artifact, score)
    if artifact.approved:
        retire_what_it_supersedes(actor, artifact)
    return artifact


@transaction.atomic
def edit_artifact(
    *,
    actor: Actor,
    artifact_id: str,
    base_version: int,
    changes: Mapping[str, Any],
    summary: str = "",
    snapshot: Snapshot | None = None,
    donors: Sequence[Revision] = (),
    stamp: Stamp = NO_STAMP,
    past: Sequence[Version] = (),
) -> Artifact:
    """Apply `changes`, made to `base_version`, on top of whatever has been saved since."""
    artifact = lock_artifact(actor, artifact_id, keeps_listings=True)
    contract = contract_for(artifact.space_id, artifact.kind)
    require_role(actor, artifact.space_id, Role.CONTRIBUTOR, "change pages")
    if not may_edit(actor, artifact, contract):
        raise NotAllowed("You can propose a change to this page, but not edit it.")
    content = merged_with_head(artifact, base_version, changes)
    content, summary = screened_content(
        actor, artifact.space_id, content, base=artifact.content, note=summary
    )
    if content == artifact.content:
        return artifact
    _refuse_rejected_edit(actor, artifact, content)
    refuse_injected(actor, content.changes_from(artifact.content))
    if contract.layer == "workshop" and content.kind != artifact.kind:
        admit_page(actor, artifact.space_id, content.kind)
    approves = may_approve(actor, artifact.space_id) and not (
        artifact.approved_id and artifact.space.needs_second_person
    )
    write_edit(
        actor,
        artifact,
        content,
        summary=summary,
        approves=approves,
        snapshot=snapshot,
        donors=donors,
        stamp=stamp,
        past=past,
    )
    return artifact


def write_edit(
    actor: Actor,
    artifact: Artifact,
    content: Content,
    *,
    summary: str,
    approves: bool,
    snapshot: Snapshot | None = None,
    donors: Sequence[Revision] = (),
    stamp: Stamp = NO_STAMP,
    past: Sequence[Version] = (),
) -> None:
    """A step for actions that have locked the page. Text from `donors` keeps its links and pins."""
    contract = contract_for(artifact.space_id, content.kind)
    is_new_kind = content.kind != artifact.kind
    # Approving on top of someone else's waiting edit would approve that too, unseen.
    approves_itself = approves and artifact.approved_id == artifact.head_id
    with changing(actor, artifact, "artifact.edited"):
        revision = write_revision(
            actor,
            artifact,
            content,
            summary=summary,
            snapshot=snapshot,
            donors=donors,
            stamp=stamp,
            past=past,
        )
        if is_new_kind:
            _settle_new_kind(actor, artifact, contract)
        if actor.via == Via.IMPORT and not artifact.approved_id:
            _keep_rejected(artifact)
        if approves_itself and not _has_error(artifact, contract):
            artifact.approved = None if contract.layer == "workshop" else revision
    if is_new_kind and contract.layer != "library":
        lift_children(actor, artifact)
    if artifact.approved_id == artifact.head_id:
        retire_what_it_supersedes(actor, artifact)


def revision_at(artifact: Artifact, version: int) -> Revision:
    if revision := artifact.revisions.filter(version=version).first():
        return revision.require_not_hidden()
    raise InvalidInput(f"This page has no version {version}; it is at {artifact.version}.")


def is_purged(artifact: Artifact, version: int) -> bool:
    return (
        1 <= version < artifact.version and not artifact.revisions.filter(version=version).exists()
    )


def base_at(artifact: Artifact, version: int) -> Revision:
    """The version that a change was made to. Once that is purged, nothing can be merged."""
    if is_purged(artifact, version):
        raise EditConflict(artifact, is_base_purged=True)
    return revision_at(artifact, version)


def merged_with_head(artifact: Artifact, base_version: int, changes: Mapping[str, Any]) -> Content:
    is_current = base_version == artifact.version
    base = (artifact if is_current else base_at(artifact, base_version)).content
    ours = checked(base.with_changes(changes))
    try:
        return checked(merge_content(base=base, ours=ours, theirs=artifact.content))
    except MergeConflict:
        raise EditConflict(artifact) from None


def _has_error(artifact: Artifact, contract: Contract) -> bool:
    return first_error(findings_for(artifact, artifact.head_revision, contract)) is not None


def _settle_new_page(
    actor: Actor, artifact: Artifact, contract: Contract, *, approve: bool
) -> None:
    alone_is_enough = not artifact.space.needs_second_person
    # Approval would close a workshop item to the contributors who work on it.
    approve = approve and contract.layer != "workshop"
    if _has_error(artifact, contract) or (contract.steers and not alone_is_enough):
        artifact.status = Status.CANDIDATE
    elif (approve or contract.steers) and alone_is_enough and may_approve(actor, artifact.space_id):
        artifact.approved = artifact.head


def _is_reviewed(actor: Actor, contract: Contract) -> bool:
    is_generated = actor.via == Via.DREAM and contract.layer == "entities"
    return contract.layer != "workshop" and not is_generated


def _keep_rejected(artifact: Artifact) -> None:
    if not artifact.is_folder and was_rejected(artifact):
        artifact.status = Status.REJECTED


def _refuse_rejected_edit(actor: Actor, artifact: Artifact, content: Content) -> None:
    if actor.via == Via.IMPORT:
        edit = fingerprints.of_edit(artifact.pk, artifact.content, content)
        refuse_if_rejected(actor, artifact.space_id, edit)
    elif actor.is_machine and _is_reviewed(actor, contract_for(artifact.space_id, content.kind)):
        refuse_if_rejected(actor, artifact.space_id, fingerprints.of_page(content))


def _settle_new_kind(actor: Actor, artifact: Artifact, contract: Contract) -> None:
    """Changing a page's kind is no way round the role that accepting that kind takes."""
    if not actor.has_role(artifact.space_id, Role.EDITOR) and artifact.status != Status.CANDIDATE:
        raise NotAllowed("You need the editor role in this space to change a page's kind.")
    if actor.via == Via.IMPORT:
        return
    if artifact.approved_id:
        require_role(actor, artifact.space_id, Role.MAINTAINER, "change an approved page's kind")
    elif artifact.status == Status.ACCEPTED and (
        not may_accept(actor, artifact.space_id, contract) or _has_error(artifact, contract)
    ):
        artifact.status = Status.CANDIDATE
