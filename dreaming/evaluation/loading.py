"""Stores a set's documents as an import stores new pages."""

from collections.abc import Iterator, Sequence

from django.db import transaction

from dreaming.evaluation.retrieval_sets import SetDocument
from kb.access import Actor
from kb.actions.changesets import open_changeset
from kb.actions.evidence import save_source
from kb.actions.new_pages import NewPages
from kb.content import LONGEST_TITLE, Content
from kb.models import ChangeSet, Source, Space, Status
from kb.stamps import Stamp

_PAGES_PER_COMMIT = 100


def add_pages(actor: Actor, space: Space, documents: Sequence[SetDocument]) -> Iterator[str]:
    """Gives the id of each document's page in turn."""
    source = Source(space=space, kind="folder", name="corpus.jsonl", locator="corpus.jsonl")
    save_source(actor=actor, source=source)
    changeset = open_changeset(actor=actor, space=space, kind=ChangeSet.Kind.IMPORT)
    importer = actor.importing().within(changeset)
    for start in range(0, len(documents), _PAGES_PER_COMMIT):
        with transaction.atomic():
            batch = NewPages(actor=importer, source=source)
            numbered = enumerate(documents[start : start + _PAGES_PER_COMMIT], start)
            page_ids = [_add(batch, document, position) for position, document in numbered]
            batch.save()
        yield from page_ids


def _add(batch: NewPages, document: SetDocument, position: int) -> str:
    title = " ".join(document.title.split())[:LONGEST_TITLE] or "Untitled"
    return batch.add(
        Content(title=title, body=document.text),
        status=Status.ACCEPTED,
        parent_id=None,
        position=position,
        path=f"{position}.md",
        stamp=Stamp(date=document.date),
    ).pk
