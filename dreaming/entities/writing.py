"""One entity page's write, which commits with its record or not at all."""

from dataclasses import dataclass

from django.db import transaction

from dreaming.entities.discovery import Entity
from dreaming.models import EntityRecord
from kb.access import Actor
from kb.actions.approval import set_status
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.tree import restore_from_trash
from kb.actions.writing import lock_artifact, state_of
from kb.content import Content
from kb.errors import LorewellError
from kb.models import Artifact, Space, Status, Verdict


class Overtaken(LorewellError):
    """The page or one of its sources changed while the dream was reading."""


@dataclass(frozen=True)
class Draft:
    entity: Entity
    page_id: str
    content: Content
    # What it quotes: a page's id and the quotation.
    quoted: set[tuple[str, str]]


@transaction.atomic
def write_page(actor: Actor, space: Space, draft: Draft, page: Artifact | None) -> None:
    entity, content = draft.entity, draft.content
    page = (
        _rewrite(actor, page, content)
        if page
        else create_artifact(actor=actor, space=space, content=content, artifact_id=draft.page_id)
    )
    _require_evidence(page, draft.quoted)
    written = {"changeset": actor.changeset, "evidence": entity.evidence}
    EntityRecord.objects.update_or_create(
        space=space,
        identity=entity.identity,
        defaults={"artifact": page, "key": entity.candidate.key, **written},
    )


@transaction.atomic
def trim_page(actor: Actor, page: Artifact, content: Content) -> None:
    _rewrite(actor, page, content)
    EntityRecord.objects.filter(artifact=page).update(changeset=actor.changeset, evidence="")


@transaction.atomic
def retire_page(actor: Actor, page: Artifact) -> None:
    _require_unchanged(actor, page)
    set_status(actor=actor, artifact_id=page.pk, status=Status.RETIRED)
    EntityRecord.objects.filter(artifact=page).update(changeset=actor.changeset, evidence="")


def _rewrite(actor: Actor, page: Artifact, content: Content) -> Artifact:
    _require_unchanged(actor, page)
    if page.trashed_at:
        restore_from_trash(actor=actor, artifact_id=page.pk)
    edit_artifact(
        actor=actor, artifact_id=page.pk, base_version=page.version, changes=content.as_dict()
    )
    return set_status(actor=actor, artifact_id=page.pk, status=Status.ACCEPTED)


def _require_unchanged(actor: Actor, page: Artifact) -> None:
    """An edit would otherwise be merged with a person's, and a status would replace theirs."""
    current = lock_artifact(actor, page.pk, with_trash=True)
    if current.version != page.version or state_of(current) != state_of(page):
        raise Overtaken("The page was changed meanwhile.")


def _require_evidence(page: Artifact, quoted: set[tuple[str, str]]) -> None:
    """Each quotation must have been found in a revision of the very page that it came from."""
    found = page.head_revision.citations.filter(
        start__isnull=False, verdict__in=[Verdict.SUPPORTED, Verdict.UNCLEAR, Verdict.CONTRADICTED]
    )
    pinned = set(found.values_list("cited_revision__artifact_id", "quote"))
    if not quoted <= pinned:
        raise Overtaken("A quotation is not in its source.")
    if page.status != Status.ACCEPTED:
        raise Overtaken("The space's contract for entity pages does not accept this one.")
