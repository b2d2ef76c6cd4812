"""Where a page stands: its parent, its place among its siblings, and the trash."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from kb.access import Actor, require_role
from kb.actions.permissions import may_trash
from kb.actions.writing import changing, lock_artifact
from kb.contracts.definitions import contract_for, kinds_outside_library
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact, Role, Status
from kb.tree import ancestors_of

HIGHEST_POSITION = 1_000_000_000


@transaction.atomic
def move_artifact(
    *, actor: Actor, artifact_id: str, parent_id: str | None, position: int | None = None
) -> Artifact:
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.EDITOR, "move pages")
    parent = checked_parent(actor, artifact.space_id, parent_id)
    if parent and artifact in [parent, *ancestors_of(parent)]:
        raise InvalidInput("A page cannot be moved under itself.")
    with changing(actor, artifact, "artifact.moved"):
        artifact.parent = parent
        artifact.position = checked_position(artifact.space_id, artifact.parent_id, position)
    return artifact


@transaction.atomic
def trash_artifact(*, actor: Actor, artifact_id: str) -> Artifact:
    """The pages under it stay, one level up."""
    artifact = lock_artifact(actor, artifact_id)
    require_may_trash(actor, artifact)
    with changing(actor, artifact, "artifact.trashed"):
        artifact.trashed_at = timezone.now()
    lift_children(actor, artifact)
    return artifact


@transaction.atomic
def restore_from_trash(*, actor: Actor, artifact_id: str) -> Artifact:
    artifact = lock_artifact(actor, artifact_id, with_trash=True)
    require_may_trash(actor, artifact)
    with changing(actor, artifact, "artifact.restored"):
        artifact.trashed_at = None
        artifact.parent = nearest_live_ancestor(artifact)
    return artifact


def lift_children(actor: Actor, artifact: Artifact) -> None:
    children = artifact.children.filter(trashed_at=None).select_for_update(no_key=True)
    for child in children.order_by("pk"):
        with changing(actor, child, "artifact.moved"):
            child.parent = nearest_live_ancestor(artifact)


def nearest_live_ancestor(artifact: Artifact) -> Artifact | None:
    return next(filter(is_in_tree, reversed(ancestors_of(artifact))), None)


def is_in_tree(page: Artifact) -> bool:
    is_left_out = page.status == Status.REJECTED or page.kind in kinds_outside_library()
    is_left_out = is_left_out or page.is_report
    return not (page.trashed_at or is_left_out)


def checked_parent(actor: Actor, space_id: int, parent_id: str | None) -> Artifact | None:
    """A rejected page is not in the tree, so what would go under it goes beside it."""
    if parent_id is None:
        return None
    pages = Artifact.objects.visible_to(actor).filter(space_id=space_id).defer("body")
    parent = pages.filter(pk=parent_id).first() if parent_id.isalnum() else None
    if parent is None:
        raise InvalidInput("The parent is not a page of this space.")
    if parent.kind in kinds_outside_library():
        raise InvalidInput("Workshop items and entity pages are not in the tree, so hold no pages.")
    return parent if is_in_tree(parent) else nearest_live_ancestor(parent)


def checked_position(space_id: int, parent_id: str | None, position: int | None) -> int:
    if position is None:
        return next_position(space_id, parent_id)
    if abs(position) > HIGHEST_POSITION:
        raise InvalidInput(f"A page's position may be at most {HIGHEST_POSITION:,}.")
    return position


def next_position(space_id: int, parent_id: str | None) -> int:
    siblings = Artifact.objects.filter(space_id=space_id, parent_id=parent_id)
    return int(siblings.aggregate(last=Max("position", default=0))["last"]) + 1


def require_may_trash(actor: Actor, artifact: Artifact) -> None:
    if not may_trash(actor, artifact, contract_for(artifact.space_id, artifact.kind)):
        needed = "maintainer" if artifact.approved_id else "editor"
        raise NotAllowed(f"You need the {needed} role in this space to trash or restore this page.")
