"""Saving a new page from the editor, which may send one draft several times."""

import itertools

from django.db import transaction
from django.utils.crypto import salted_hmac

from kb.access import Actor, require_role
from kb.actions.artifacts import create_artifact
from kb.actions.writing import lock_space
from kb.content import Content
from kb.models import Artifact, Role, Space
from kb.models.base import ID_LENGTH


@transaction.atomic
def create_from_draft(
    *, actor: Actor, space: Space, draft_key: str, content: Content, parent_id: str | None = None
) -> tuple[Artifact, bool]:
    """The draft's page, and whether this call made it. One that exists is left as it is."""
    require_role(actor, space.pk, Role.CONTRIBUTOR, "add pages")
    lock_space(space.pk)
    page_id, page = page_of_draft(actor, space, draft_key)
    if page:
        return page, False
    created = create_artifact(
        actor=actor, space=space, content=content, parent_id=parent_id, artifact_id=page_id
    )
    return created, True


def page_of_draft(actor: Actor, space: Space, draft_key: str) -> tuple[str | None, Artifact | None]:
    """The id that follows from the draft's key, and the page if it has been made."""
    if not draft_key:
        return None, None
    pages = Artifact.objects.visible_to(actor, with_trash=True)
    # A draft whose page has been trashed since makes another.
    for attempt in itertools.count():
        named = f"{actor.user and actor.user.pk} {space.pk} {attempt} {draft_key}"
        page_id = salted_hmac("draft", named, algorithm="sha256").hexdigest()[:ID_LENGTH]
        page = pages.filter(pk=page_id).first()
        if page is None or page.trashed_at is None:
            break
    return page_id, page
