"""Filling people's inboxes, and marking their entries read."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.utils import timezone

from kb.access import Actor, get_artifact, get_visible
from kb.actions.watching import watch_unless_declined, watcher_ids
from kb.discussion.members import people_in
from kb.errors import NotAllowed
from kb.models import Artifact, Comment, Notification
from kb.models.discussion import NotificationQuerySet

Kind = Notification.Kind


def notify(*, kind: str, artifact: Artifact, user_ids: Iterable[int], actor: Actor | None) -> None:
    """Tell those of `user_ids` who are members. A repeat folds into an entry that is still unread.

    `actor` is None for the passing of time. Nobody hears of their own action.
    """
    if not (hearers := _hearers(artifact, user_ids, actor)):
        return
    same = {"kind": Kind(kind), "artifact": artifact}
    latest = _cause(actor) | {"to_version": artifact.version}
    # Updating comes first: an entry that is read in between then gets a successor.
    Notification.objects.unread().filter(user_id__in=hearers, **same).update(**latest)
    _create(hearers, from_version=artifact.version - 1, **same, **latest)


def page_was_written(actor: Actor, artifact: Artifact) -> None:
    """After each new revision. For an import or a dream it costs one query, or none if new."""
    if artifact.version > 1:
        notify(kind=Kind.EDITED, artifact=artifact, user_ids=watcher_ids(artifact), actor=actor)
    watch_unless_declined(actor, artifact)


def comment_was_posted(actor: Actor, comment: Comment) -> None:
    notify_mentioned(actor, comment, comment.mentioned_ids)
    artifact = comment.artifact
    watchers = _hearers(artifact, set(watcher_ids(artifact)) - comment.mentioned_ids, actor)
    _create(watchers, kind=Kind.COMMENTED, artifact=artifact, comment=comment, **_cause(actor))
    watch_unless_declined(actor, artifact)


def notify_mentioned(actor: Actor, comment: Comment, user_ids: Iterable[int]) -> None:
    """Once for each comment, however often a name is taken out and put back."""
    hearers = _hearers(comment.artifact, user_ids, actor)
    comment.notifications.filter(user_id__in=hearers, kind=Kind.COMMENTED).delete()
    about = {"artifact": comment.artifact, "comment": comment}
    _create(hearers, kind=Kind.MENTIONED, **about, **_cause(actor))


def mark_read(*, actor: Actor, notification_id: str) -> Notification:
    entry = get_visible(Notification.objects.visible_to(actor), "entry", pk=notification_id)
    _inbox_of(actor).filter(pk=entry.pk).update(is_read=True)
    # An edit may have been folded in since it was loaded.
    return _inbox_of(actor).filter(pk=entry.pk).first() or entry


def mark_all_read(*, actor: Actor, until: datetime) -> None:
    """What happened after `until`, when the person last saw their inbox, stays unread."""
    _inbox_of(actor).unread().filter(happened_at__lte=until).update(is_read=True)


def mark_version_seen(*, actor: Actor, artifact_id: str, version: int) -> None:
    """So that the next entry for this page shows only what changed after `version`."""
    artifact = get_artifact(actor, artifact_id)
    edits = _inbox_of(actor).unread().filter(artifact=artifact, kind=Kind.EDITED)
    edits.filter(to_version__lte=version).update(is_read=True)


def _inbox_of(actor: Actor) -> NotificationQuerySet:
    if actor.user is None or actor.is_machine:
        raise NotAllowed("Only a person can mark their inbox as read.")
    return Notification.objects.visible_to(actor)


def _hearers(artifact: Artifact, user_ids: Iterable[int], actor: Actor | None) -> list[int]:
    wanted = set(user_ids)
    if actor and actor.user and not actor.is_agent:
        wanted.discard(actor.user.pk)
    if not wanted:
        return []
    people = people_in(artifact.space_id).filter(pk__in=wanted)
    return list(people.order_by("pk").values_list("pk", flat=True))


def _cause(actor: Actor | None) -> dict[str, Any]:
    return {
        "author": actor.user if actor else None,
        "via": actor.via if actor else "",
        "happened_at": timezone.now(),
    }


def _create(user_ids: list[int], **values: Any) -> None:
    """The table's constraints leave out whoever has such an entry already."""
    entries = [Notification(user_id=user_id, **values) for user_id in user_ids]
    Notification.objects.bulk_create(entries, ignore_conflicts=True, batch_size=1000)
