"""Comments that come from a source. They mention nobody and fill no inbox."""

from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.discussion.links import store_links
from kb.models import Artifact, ChangeSet, Comment, Role
from kb.stamps import Stamp


@transaction.atomic
def store_comment(
    *,
    actor: Actor,
    artifact: Artifact,
    key: str,
    body: str,
    stamp: Stamp,
    reply_to: str = "",
    is_new: bool = True,
) -> None:
    """One that came before takes the new words, unless someone has deleted it here."""
    require_role(actor, artifact.space_id, Role.EDITOR, "import")
    known = {
        c.source_key: c for c in artifact.comments.filter(source_key__in=[key, reply_to or key])
    }
    comment, answered = known.get(key), known.get(reply_to)
    if comment is None and is_new:
        assert actor.user
        comment = Comment(
            artifact=artifact,
            parent_id=(answered.parent_id or answered.pk) if answered else None,
            author=actor.user,
            via=actor.via,
            source_key=key,
            source_author=stamp.author,
            source_date=stamp.date,
            changeset=actor.changeset,
        )
    if comment is None or comment.is_deleted or comment.body == body:
        return
    comment.body = body
    comment.save()
    store_links(comment)
    record_event(actor, "comment.imported", comment, space_id=artifact.space_id, page=artifact.pk)


def remove_imported_comments(changeset: ChangeSet) -> None:
    """A step of undoing an import. A comment that someone has since answered stays."""
    brought = Comment.objects.filter(changeset=changeset)
    brought.exclude(parent=None).delete()
    brought.filter(replies=None).delete()
