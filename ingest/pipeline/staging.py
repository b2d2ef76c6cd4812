"""An import that waits in a workshop item, and its promotion to the library."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ingest.pipeline.history import earlier_imports
from kb.access import Actor, get_artifact, require_role
from kb.actions.approval import set_status
from kb.actions.artifacts import edit_artifact
from kb.actions.changesets import open_changeset
from kb.actions.evidence import resolve_references, save_source
from kb.actions.workshop import lock_item, open_item, write_fields
from kb.actions.writing import lock_space
from kb.content import LONGEST_TITLE, Content
from kb.errors import InvalidInput
from kb.markup.wikilinks import wikilink_to
from kb.models import Artifact, ChangeSet, Role, Snapshot, Source, Status
from kb.search.evidence import index_snapshot
from kb.workshop.items import CLOSED

_MOST_LISTED = 200
_INTRODUCTION = "These pages stay out of the library, search and dreaming until they are promoted."


def staged_source(item: Artifact) -> Source | None:
    """The source that waits in this workshop item. None once it is promoted or undone."""
    source = Source.objects.filter(staged_in=item).first()
    return source if source and _is_waiting(source) else None


def is_in_library(source: Source) -> bool:
    if source.staged_in and _is_waiting(source):
        return False
    return _pages(source).exclude(status=Status.STAGED).exists() or _evidence(source).exists()


@transaction.atomic
def promote_staged(*, actor: Actor, item_id: str) -> ChangeSet:
    """Each page takes the status that its source gives it. That approves nothing."""
    item = get_artifact(actor, item_id)
    require_role(actor, item.space_id, Role.EDITOR, "promote an import")
    lock_space(item.space_id)
    source = staged_source(item)
    if source is None:
        raise InvalidInput("No import is waiting in this item.")
    changeset = open_changeset(actor=actor, space=item.space, kind=ChangeSet.Kind.IMPORT)
    settle_staging(actor.importing().within(changeset), source)
    return changeset


@transaction.atomic
def open_staging_item(actor: Actor, source: Source) -> Artifact:
    """Saves the source too. Staging one that already waits adds to its item."""
    if source.staged_in and _is_waiting(source):
        return source.staged_in
    if is_in_library(source):
        raise InvalidInput(
            f"{source.name} is already in the library, so it cannot be staged. Import it "
            "directly; that can be undone."
        )
    fields = {
        "type": "import",
        "goal": "Check the imported pages before they join the library.",
        "closes_when": "The import is promoted or undone.",
    }
    title = f"Import of {source.name}"[:LONGEST_TITLE]
    content = Content(title=title, body=f"{_INTRODUCTION}\n", fields=fields)
    source.staged_in = item = open_item(actor=actor, space=source.space, content=content)
    save_source(actor=actor, source=source)
    return item


def list_staged_pages(actor: Actor, source: Source) -> None:
    """Only while nobody has written in the item."""
    item = get_artifact(actor, str(source.staged_in_id))
    if item.body.strip() != _INTRODUCTION:
        return
    tops = _pages(source).filter(parent=None).order_by("position")
    links = [
        f"- {wikilink_to(page_id=page_id, title=title, ambiguous=True)}\n"
        for page_id, title in tops.values_list("pk", "title")[:_MOST_LISTED]
    ]
    body = f"{_INTRODUCTION}\n\n{''.join(links)}"
    edit_artifact(
        actor=actor, artifact_id=item.pk, base_version=item.version, changes={"body": body}
    )
    resolve_references(actor=actor, space=source.space, except_in=source)


@transaction.atomic
def settle_staging(actor: Actor, source: Source) -> None:
    """Promotes whatever of the source is staged, as importing it into the library does too."""
    if source.staged_in is None:
        return
    staged = set(_pages(source).filter(status=Status.STAGED).values_list("pk", flat=True))
    if not staged and not _is_waiting(source):
        return
    for earlier in earlier_imports(source).values():
        if earlier.artifact_id in staged:
            status = Status(earlier.load().status)
            set_status(actor=actor, artifact_id=earlier.artifact_id, status=status)
    for snapshot in _evidence(source).iterator(100):
        index_snapshot(snapshot)
    resolve_references(actor=actor, space=source.space)
    if not source.staged_in.trashed_at:
        closed = {
            "state": CLOSED,
            "conclusion": "Promoted to the library.",
            "closed_on": timezone.localdate().isoformat(),
        }
        write_fields(actor, lock_item(actor, source.staged_in.pk), closed, "Promoted")


def _is_waiting(source: Source) -> bool:
    item = Artifact.objects.filter(pk=source.staged_in_id, trashed_at=None).first()
    if item is None:
        return False
    return (
        item.fields.get("state") != CLOSED or _pages(source).filter(status=Status.STAGED).exists()
    )


def _pages(source: Source) -> QuerySet[Artifact]:
    return Artifact.objects.filter(source=source.pk, trashed_at=None)


def _evidence(source: Source) -> QuerySet[Snapshot]:
    return Snapshot.objects.filter(source=source.pk, is_evidence=True, is_current=True)
