"""Deciding what is in the review queue, one item or many. Each decision names what was seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.db import transaction
from django.db.models import QuerySet

from kb.access import Actor, get_visible, require_role
from kb.actions import rejections
from kb.actions.approval import (
    approve_artifact,
    refuse_if_changed,
    retire_what_it_supersedes,
    set_status,
    tell_writers,
)
from kb.actions.changesets import open_changeset
from kb.actions.notifications import notify
from kb.actions.permissions import role_to_decide
from kb.actions.proposals import accept_proposal, reject_proposal
from kb.actions.writing import changing, lock_artifact, lock_space, write_revision
from kb.contracts.definitions import steering_kinds
from kb.errors import InvalidInput, LorewellError
from kb.models import Artifact, ChangeSet, Proposal, Role, Space, Status, Via
from kb.models.artifacts import UNSETTLED

MOST_AT_ONCE = 500


@dataclass(frozen=True)
class Seen:
    """A page or a proposal, and the version of each page that the reviewer was shown with it."""

    what: Literal["page", "proposal"]
    id: str
    versions: tuple[int, ...]


@dataclass(frozen=True)
class Decided:
    # None if nothing could be decided.
    changeset: ChangeSet | None
    done: list[Seen] = field(default_factory=list)
    refused: dict[Seen, LorewellError] = field(default_factory=dict)


@transaction.atomic
def accept_page(*, actor: Actor, artifact_id: str, version: int) -> Artifact:
    """A candidate, an unapproved rule or a saved edit. Later versions of a rule go on waiting."""
    page = _waiting_page(actor, artifact_id)
    if page.approved and version <= page.approved.version:
        raise InvalidInput(f"Version {page.approved.version} has been approved meanwhile.")
    if page.approved or page.kind in steering_kinds():
        return approve_artifact(actor=actor, artifact_id=page.pk, version=version)
    refuse_if_changed([page.version], [version])
    return set_status(actor=actor, artifact_id=page.pk, status=Status.ACCEPTED)


@transaction.atomic
def reject_page(*, actor: Actor, artifact_id: str, version: int, reason: str = "") -> Artifact:
    """To reject a saved edit is to put the approved text back, as a new version."""
    page = _waiting_page(actor, artifact_id)
    refuse_if_changed([page.version], [version])
    if (approved := page.approved) is None:
        return set_status(actor=actor, artifact_id=page.pk, status=Status.REJECTED, reason=reason)
    rejections.remember(actor, page, rejections.fingerprints_of_waiting_edit(page), reason)
    tell_writers(actor, page, "proposal-rejected", page.version)
    with changing(actor, page, "artifact.edit_rejected"):
        summary = f"Rejected an edit, and put version {approved.version} back"
        page.approved = write_revision(
            actor,
            page,
            approved.content,
            summary=summary,
            snapshot=approved.snapshot,
            donors=[approved],
        )
    return page


@transaction.atomic
def decide_together(
    *, actor: Actor, space: Space, items: Sequence[Seen], accept: bool, reason: str = ""
) -> Decided:
    """Decides what can be, as one change set, and says why the rest could not be."""
    require_role(actor, space.pk, Role.EDITOR, "review")
    if not 1 <= len(items) <= MOST_AT_ONCE:
        raise InvalidInput(f"Tick from 1 to {MOST_AT_ONCE} items.")
    lock_space(space.pk)
    kind = ChangeSet.Kind.APPROVAL if accept else ChangeSet.Kind.REJECTION
    decided = Decided(changeset := open_changeset(actor=actor, space=space, kind=kind))
    actor = actor.within(changeset)
    # A merge or a supersession may need a candidate that is accepted with it.
    for item in sorted(dict.fromkeys(items), key=lambda item: item.what):
        try:
            _decide(actor, space, item, accept, reason)
            decided.done.append(item)
        except LorewellError as error:
            decided.refused[item] = error
    if not decided.done:
        transaction.set_rollback(True)
        return Decided(None, refused=decided.refused)
    pages = Artifact.objects.filter(pk__in=[one.id for one in decided.done if one.what == "page"])
    # A candidate may have been accepted only after the page that supersedes it.
    for page in pages.exclude(approved=None).defer("body") if accept else ():
        retire_what_it_supersedes(actor, page)
    _tell_importers(actor, pages, accept)
    return decided


def _decide(actor: Actor, space: Space, item: Seen, accept: bool, reason: str) -> None:
    if item.what == "proposal":
        get_visible(Proposal.objects.filter(space=space), "proposal", pk=item.id)
        if accept:
            accept_proposal(actor=actor, proposal_id=item.id, versions=item.versions)
        else:
            reject_proposal(actor=actor, proposal_id=item.id, reason=reason)
        return
    page = get_visible(space.artifacts.only("status", "space"), "page", pk=item.id)
    if not accept:
        reject_page(actor=actor, artifact_id=item.id, version=item.versions[0], reason=reason)
    # One of the others may just have superseded it.
    elif not page.changes.filter(changeset=actor.changeset).exists():
        accept_page(actor=actor, artifact_id=item.id, version=item.versions[0])


def _waiting_page(actor: Actor, artifact_id: str) -> Artifact:
    page = lock_artifact(actor, artifact_id)
    require_role(actor, page.space_id, role_to_decide(page), "decide this")
    if not Artifact.objects.filter(UNSETTLED, pk=page.pk).exists():
        raise InvalidInput("This has already been decided.")
    return page


def _tell_importers(actor: Actor, pages: QuerySet[Artifact], accept: bool) -> None:
    """Once for each source, however many of its rules were decided."""
    kind = "proposal-accepted" if accept else "proposal-rejected"
    imported = pages.filter(origin=Via.IMPORT, head__via=Via.IMPORT).exclude(
        head__author=actor.user
    )
    for page in imported.order_by("source", "position").distinct("source"):
        if author_id := page.head_revision.author_id:
            notify(kind=kind, artifact=page, user_ids=[author_id], actor=actor)
