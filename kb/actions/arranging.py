"""Rearranging the tree as people do it: relative to other pages, and a branch at a time."""

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from kb.access import Actor, require_role
from kb.actions.tree import move_artifact, require_may_trash, restore_from_trash
from kb.actions.writing import changing, lock_artifact
from kb.errors import InvalidInput
from kb.models import Artifact, Role
from kb.tree import descendants_of

_ROOM_MADE = 100


@transaction.atomic
def place_beside(*, actor: Actor, artifact_id: str, sibling_id: str, after: bool) -> Artifact:
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.EDITOR, "move pages")
    sibling = lock_artifact(actor, sibling_id)
    if sibling.space_id != artifact.space_id or sibling == artifact:
        raise InvalidInput("Choose another page of this space to put it beside.")
    same_position = Q(position=sibling.position)
    later = Q(position__gt=sibling.position) | same_position & Q(created_at__gt=sibling.created_at)
    following = Artifact.objects.filter(
        later if after else later | Q(pk=sibling.pk),
        space_id=artifact.space_id,
        parent_id=sibling.parent_id,
    )
    # These keep their order, so moving them along is no change worth recording.
    following.update(position=F("position") + _ROOM_MADE)
    return move_artifact(
        actor=actor,
        artifact_id=artifact_id,
        parent_id=sibling.parent_id,
        position=sibling.position + _ROOM_MADE // 2,
    )


@transaction.atomic
def trash_branch(*, actor: Actor, artifact_id: str) -> list[Artifact]:
    """The page and all under it. They share one moment, by which a restore finds them again."""
    top = lock_artifact(actor, artifact_id)
    branch = [top, *descendants_of(top).filter(trashed_at=None)]
    now = timezone.now()
    for page in branch:
        require_may_trash(actor, page)
        with changing(actor, page, "artifact.trashed"):
            page.trashed_at = now
    return branch


@transaction.atomic
def restore_branch(*, actor: Actor, artifact_id: str) -> list[Artifact]:
    top = lock_artifact(actor, artifact_id, with_trash=True)
    together = descendants_of(top).filter(trashed_at=top.trashed_at, trashed_at__isnull=False)
    parents = dict(together.values_list("pk", "parent_id"))
    # Parents first, or each child would find its parent still in the trash and move up.
    branch = [restore_from_trash(actor=actor, artifact_id=top.pk)]
    for restored in branch:
        children = [page_id for page_id, parent_id in parents.items() if parent_id == restored.pk]
        branch += [restore_from_trash(actor=actor, artifact_id=page_id) for page_id in children]
    return branch
