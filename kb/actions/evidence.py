"""Storing what imports bring. The caller has scrubbed it."""

import hashlib
import mimetypes

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import F, Q

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.actions.writing import lock_space
from kb.linking.citations import recheck_against
from kb.linking.names import names_of_file
from kb.linking.repair import bind_red_links, pin_loose_citations
from kb.models import Attachment, Citation, Link, Role, Snapshot, Source, Space


@transaction.atomic
def save_source(*, actor: Actor, source: Source) -> Source:
    require_role(actor, source.space_id, Role.EDITOR, "import")
    lock_space(source.space_id)
    source.save()
    record_event(actor, "source.read", source, space_id=source.space_id, commit=source.commit)
    return source


@transaction.atomic
def store_snapshot(*, actor: Actor, source: Source, path: str, text: str) -> Snapshot:
    """A file that has not changed keeps the snapshot it has."""
    require_role(actor, source.space_id, Role.EDITOR, "import")
    lock_space(source.space_id)
    digest = hashlib.sha256(text.encode()).hexdigest()
    earlier = source.snapshots.filter(path=path)
    current = earlier.filter(is_current=True).defer("text").first()
    if current and current.sha256 == digest:
        return current
    if current:
        earlier.update(is_current=False)
        recheck_against(Citation.objects.in_use().filter(snapshot__in=earlier), text)
    snapshot = source.snapshots.create(
        space_id=source.space_id, path=path, text=text, sha256=digest, commit=source.commit
    )
    record_event(actor, "snapshot.stored", snapshot, space_id=source.space_id)
    return snapshot


@transaction.atomic
def store_attachment(*, actor: Actor, source: Source, path: str, content: bytes) -> Attachment:
    """A changed file replaces the earlier one in current pages; old revisions keep theirs."""
    require_role(actor, source.space_id, Role.EDITOR, "import")
    lock_space(source.space_id)
    digest = hashlib.sha256(content).hexdigest()
    current = source.attachments.filter(path=path).exclude(names=[]).first()
    if current and current.sha256 == digest:
        return current
    attachment = Attachment(
        space_id=source.space_id,
        source=source,
        path=path,
        sha256=digest,
        content_type=mimetypes.guess_type(path)[0] or "application/octet-stream",
    )
    save_attachment(actor, attachment, content, names=names_of_file(source.pk, path))
    if current:
        links = Link.objects.current().filter(attachment=current)
        if not attachment.is_image:
            # An agent may read or run such a file, so an approved version keeps the one it had.
            links = links.filter(~Q(revision=F("artifact__approved")) | Q(artifact__approved=None))
        links.update(attachment=attachment)
        current.names = []
        current.save(update_fields=["names"])
    return attachment


def save_attachment(
    actor: Actor, attachment: Attachment, content: bytes, *, names: list[str]
) -> None:
    """Links can reach it by its id, and by `names`. The caller has checked permission."""
    attachment.size = len(content)
    attachment.names = [f"file:{attachment.pk}", *names]
    # Stored under its id, so that no name from outside reaches the file system.
    attachment.file.save(f"attachments/{attachment.pk}", ContentFile(content))
    record_event(actor, "attachment.stored", attachment, space_id=attachment.space_id)


@transaction.atomic
def resolve_references(*, actor: Actor, space: Space) -> None:
    """An import's second pass, now that every file has its page."""
    require_role(actor, space.pk, Role.EDITOR, "import")
    lock_space(space.pk)
    bind_red_links(space.pk)
    pin_loose_citations(space.pk)
