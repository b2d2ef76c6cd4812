"""What earlier imports of a source made of its documents."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.documents import Document
from ingest.models import ImportedPage
from kb.content import Content
from kb.models import Source


@dataclass(frozen=True)
class Earlier:
    record: ImportedPage
    # Every import of it has been undone.
    is_undone: bool

    @property
    def content(self) -> Content:
        return Content(**self.record.content)


def earlier_imports(source: Source) -> dict[str, Earlier]:
    """By document key: the last import that still stands, or else the last that was undone."""
    by_page: dict[str, Earlier] = {}
    records = ImportedPage.objects.filter(source=source).select_related("changeset", "artifact")
    for record in records.defer("artifact__body", "artifact__names").order_by("id"):
        is_undone = record.changeset.undone_by_id is not None
        known = by_page.get(record.artifact_id)
        if not is_undone or known is None or known.is_undone:
            by_page[record.artifact_id] = Earlier(record, is_undone)
    return {earlier.record.key: earlier for earlier in by_page.values()}


def follow_renames(history: dict[str, Earlier], documents: Sequence[Document]) -> None:
    """A new document with the text of one that has gone is that one, moved."""
    present = {document.key for document in documents}
    gone = {history[key].content.body: key for key in history.keys() - present}
    for document in documents:
        if document.key not in history and document.body.strip() and document.body in gone:
            history[document.key] = history.pop(gone.pop(document.body))


def content_of(document: Document) -> Content:
    return Content(
        kind=document.kind,
        title=document.title,
        description=document.description,
        body=document.body,
        fields=document.fields,
        tags=list(document.tags),
        aliases=list(document.aliases),
    )
