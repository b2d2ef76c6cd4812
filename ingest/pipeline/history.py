"""What earlier imports of a source made of its documents."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db.models.fields.json import KT
from django.db.models.functions import MD5

from ingest.documents import Document
from ingest.models import ImportedPage
from ingest.pipeline.cleaning import Cleaner
from ingest.pipeline.parts import Page
from kb.content import Content
from kb.models import Source
from kb.scrubbing.scrubber import BUILT_IN, Scrubber


@dataclass(frozen=True, slots=True)
class Earlier:
    record_id: int
    artifact_id: str
    key: str
    body_digest: str
    # Every import of it has been undone.
    is_undone: bool

    def load(self) -> ImportedPage:
        records = ImportedPage.objects.select_related("artifact")
        return records.defer("artifact__body", "artifact__names").get(pk=self.record_id)


def earlier_imports(source: Source) -> dict[str, Earlier]:
    """By stored key: the last import that still stands, or else the last that was undone."""
    by_page: dict[str, Earlier] = {}
    records = ImportedPage.objects.filter(source=source).order_by("id")
    columns = ("pk", "artifact_id", "key", MD5(KT("content__body")), "changeset__undone_by")
    for record_id, artifact_id, key, digest, undone_by in records.values_list(*columns):
        known = by_page.get(artifact_id)
        if not undone_by or known is None or known.is_undone:
            by_page[artifact_id] = Earlier(record_id, artifact_id, key, digest, bool(undone_by))
    return {earlier.key: earlier for earlier in by_page.values()}


def follow_renames(
    history: dict[str, Earlier], pages: Sequence[Page], scrubber: Scrubber = BUILT_IN
) -> None:
    """A new document with the text of one that has gone is that one, moved."""
    if not history:
        return
    present = {stored_key(page.key, scrubber): page for page in pages}
    for key, page in present.items():
        # The site's rules may have changed since, and with them whether a key is kept as a hash.
        earlier = digest_of(key) if key == page.key else page.key
        if key not in history and earlier in history:
            history[key] = history.pop(earlier)
    gone = {history[key].body_digest: key for key in sorted(history.keys() - present.keys())}
    for key, page in present.items():
        if key not in history and page.body_digest in gone:
            history[key] = history.pop(gone.pop(page.body_digest))


@lru_cache(maxsize=4096)
def stored_key(key: str, scrubber: Scrubber = BUILT_IN) -> str:
    """A key with a secret in it is kept as a hash, so that it still tells its page from others."""
    return key if Cleaner(scrubber).text(key) == key else digest_of(key)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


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
