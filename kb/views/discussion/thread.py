"""What the page view and the sidebar ask of the discussion."""

from dataclasses import dataclass, field
from uuid import UUID, uuid4

from django.db import connection

from kb.access import Actor
from kb.actions.comments import LONGEST_COMMENT
from kb.models import Artifact, Notification
from kb.views.discussion.showing import ShownComment, show_comments

# Plain SQL, because every page view would pay for the ORM to compose three subqueries.
_STANDING = """
    SELECT
        EXISTS (SELECT FROM kb_comment WHERE artifact_id = %(page)s),
        EXISTS (
            SELECT FROM kb_watch
            WHERE artifact_id = %(page)s AND user_id = %(user)s AND is_watching
        ),
        EXISTS (
            SELECT FROM kb_notification
            WHERE artifact_id = %(page)s AND user_id = %(user)s AND kind = %(kind)s
                AND NOT is_read AND comment_id IS NULL
        )
"""
_ANY_UNREAD = "SELECT 1 FROM kb_notification WHERE user_id = %s AND NOT is_read LIMIT 1"


@dataclass(frozen=True)
class Thread:
    opening: ShownComment
    replies: list[ShownComment] = field(default_factory=list)


@dataclass(frozen=True)
class Discussion:
    threads: list[Thread]
    comment_count: int
    is_watching: bool
    has_unseen_edit: bool
    submission: UUID = field(default_factory=uuid4)
    longest: int = LONGEST_COMMENT


def discussion_of(actor: Actor, artifact: Artifact) -> Discussion:
    """Of a page that the actor can see: one query, and a second if it has comments."""
    user_id = actor.user.pk if actor.user else None
    with connection.cursor() as cursor:
        kind = Notification.Kind.EDITED.value
        cursor.execute(_STANDING, {"page": artifact.pk, "user": user_id, "kind": kind})
        has_comments, is_watching, has_unseen_edit = cursor.fetchone()
    comments = show_comments(actor, artifact) if has_comments else []
    count = sum(not shown.comment.is_deleted for shown in comments)
    return Discussion(_threads(comments), count, is_watching, has_unseen_edit)


def count_unread(actor: Actor) -> int:
    # Every screen asks, and mostly there are none, which plain SQL finds out sooner.
    with connection.cursor() as cursor:
        cursor.execute(_ANY_UNREAD, [actor.user.pk if actor.user else None])
        if cursor.fetchone() is None:
            return 0
    return Notification.objects.visible_to(actor).unread().count()


def _threads(comments: list[ShownComment]) -> list[Thread]:
    threads = {shown.comment.pk: Thread(shown) for shown in comments if not shown.comment.parent_id}
    for shown in comments:
        if shown.comment.parent_id:
            threads[shown.comment.parent_id].replies.append(shown)
    return list(threads.values())
