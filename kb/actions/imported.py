"""What only an import does to pages."""

from collections.abc import Sequence

from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.actions.tree import require_may_trash
from kb.actions.writing import changing, lock_artifact, lock_space
from kb.errors import InvalidInput
from kb.linking.citations import PIN_FIELDS
from kb.linking.names import names_of_artifact
from kb.linking.repair import save_targets
from kb.models import Artifact, Citation, CommentLink, Link, Role, Source, Status


@transaction.atomic
def set_source_path(*, actor: Actor, artifact_id: str, path: str) -> Artifact:
    """The page's file has moved within its source."""
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.EDITOR, "import")
    artifact.path = path
    artifact.names = names_of_artifact(artifact)
    artifact.save(update_fields=["path", "names"])
    record_event(actor, "artifact.path_set", artifact, space_id=artifact.space_id)
    return artifact


@transaction.atomic
def set_left_source(*, actor: Actor, artifact_id: str, has_left: bool) -> Artifact:
    """An import flags a page that its source has dropped. A person who keeps it clears the flag."""
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.EDITOR, "decide about imported pages")
    with changing(actor, artifact, "artifact.left_source" if has_left else "artifact.kept"):
        artifact.left_source = has_left
    return artifact


@transaction.atomic
def stage_again(*, actor: Actor, artifact_id: str) -> Artifact:
    """A page of an import that was undone comes out of the trash, but not into the library."""
    artifact = lock_artifact(actor, artifact_id, with_trash=True)
    require_role(actor, artifact.space_id, Role.EDITOR, "import")
    if not artifact.trashed_at:
        raise InvalidInput("Only a page in the trash can be staged again.")
    require_may_trash(actor, artifact)
    with changing(actor, artifact, "artifact.restored"):
        artifact.trashed_at, artifact.status, artifact.approved = None, Status.STAGED, None
    return artifact


@transaction.atomic
def save_references(
    *,
    actor: Actor,
    source: Source,
    links: Sequence[Link] = (),
    citations: Sequence[Citation] = (),
    comment_links: Sequence[CommentLink] = (),
) -> None:
    """Stores the targets that an import has found for the references in its source's pages."""
    require_role(actor, source.space_id, Role.EDITOR, "import")
    lock_space(source.space_id)
    save_targets(links)
    Citation.objects.bulk_update(citations, PIN_FIELDS, batch_size=100)
    targets = ["target", "attachment", "snapshot"]
    CommentLink.objects.bulk_update(comment_links, targets, batch_size=100)
