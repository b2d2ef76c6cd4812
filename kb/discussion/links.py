"""A comment's links, resolved to ids so that they survive renames."""

from collections.abc import Sequence

from django.db.models import Q

from kb.discussion.markup import link_keys
from kb.linking.names import lookups_for
from kb.linking.resolver import Resolver
from kb.models import Artifact, Attachment, Comment, CommentLink, Snapshot

_IS_RED = Q(target=None, attachment=None, snapshot=None) | Q(target__trashed_at__isnull=False)


def draft_links(artifact: Artifact, body: str, editing: Comment | None) -> list[CommentLink]:
    """Unsaved rows. A link that the comment being edited has already keeps its target."""
    stored = editing.links.select_related("target", "attachment", "snapshot") if editing else []
    earlier = {link.key: link for link in stored}
    links = [earlier.get(key) or _new_link(artifact, key) for key in link_keys(body)]
    _bind(artifact.space_id, [link for link in links if _is_red(link)])
    return links


def store_links(comment: Comment) -> None:
    links = draft_links(comment.artifact, comment.body, comment)
    comment.links.all().delete()
    for link in links:
        link.comment = comment
    CommentLink.objects.bulk_create(links)


def bind_red_comment_links(space_id: int, *, names: list[str] | None) -> None:
    """Those that would accept one of `names`, or else all in the space."""
    red = CommentLink.objects.filter(_IS_RED, comment__artifact__space_id=space_id)
    if names is not None:
        red = red.filter(lookups__overlap=names)
    if bound := _bind(space_id, list(red)):
        CommentLink.objects.bulk_update(bound, ["target", "attachment", "snapshot"])


def _new_link(artifact: Artifact, key: str) -> CommentLink:
    lookups = lookups_for(key, source_id=artifact.source_id, path=artifact.path)
    return CommentLink(key=key, lookups=lookups)


def _is_red(link: CommentLink) -> bool:
    if link.target:
        return link.target.trashed_at is not None
    return link.attachment_id is None and link.snapshot_id is None


def _bind(space_id: int, links: Sequence[CommentLink]) -> list[CommentLink]:
    resolver = Resolver(space_id, (name for link in links for name in link.lookups))
    bound = []
    for link in links:
        if found := resolver.find(link.lookups, linking_id=""):
            link.target = found if isinstance(found, Artifact) else None
            link.attachment = found if isinstance(found, Attachment) else None
            link.snapshot = found if isinstance(found, Snapshot) else None
            bound.append(link)
    return bound
