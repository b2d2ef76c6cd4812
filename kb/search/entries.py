"""Writing texts into the search tables."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection

from kb.embeddings.waking import wake_embedder
from kb.models import SearchEntry
from kb.search.postings import EntryRows, PageText, count_terms
from kb.search.terms import fold

_INSERT = """
    WITH passages AS (
        INSERT INTO kb_passage (entry_id, position, heading, text, digest)
        SELECT * FROM unnest(%s::bigint[], %s::int[], %s::text[], %s::text[], %s::bigint[])
    )
    INSERT INTO kb_postinglist (entry_id, terms, counts, sizes, digests)
    SELECT * FROM unnest(%s::bigint[], %s::bytea[], %s::bytea[], %s::bytea[], %s::bytea[])
"""


class NewEntry(NamedTuple):
    entry: SearchEntry
    rows: EntryRows


def fingerprint_of(text: PageText) -> str:
    return hashlib.sha256(json.dumps(vars(text)).encode()).hexdigest()


def new_entry(entry: SearchEntry, text: PageText, rows: EntryRows | None = None) -> NewEntry:
    """Unsaved. `rows` are the text's, if they have been worked out already."""
    entry.kind, entry.title, entry.description = text.kind, text.title, text.description
    entry.aliases, entry.tags = list(text.aliases), [fold(tag) for tag in text.tags]
    return NewEntry(entry, rows or count_terms(text).rows())


def save_entries(entries: Sequence[NewEntry]) -> None:
    """In two statements, however many there are."""
    if not entries:
        return
    SearchEntry.objects.bulk_create(entry for entry, _ in entries)
    passages = [
        (entry.pk, position, *passage)
        for entry, rows in entries
        for position, passage in enumerate(
            zip(rows.headings, rows.texts, rows.digests, strict=True)
        )
    ]
    postings = [(entry.pk, *rows.postings) for entry, rows in entries]
    columns = [*zip(*passages, strict=True), *zip(*postings, strict=True)]
    with connection.cursor() as cursor:
        cursor.execute(_INSERT, list(map(list, columns)))
    wake_embedder()
