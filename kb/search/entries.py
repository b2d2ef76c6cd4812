"""Writing one text into the search tables."""

import hashlib
import json

from django.db import connection

from kb.embeddings.waking import wake_embedder
from kb.models import SearchEntry
from kb.search.postings import EntryRows, PageText, count_terms
from kb.search.terms import fold

_INSERT = """
    WITH passages AS (
        INSERT INTO kb_passage (entry_id, position, heading, text, digest)
        SELECT %s, number - 1, heading, text, digest
        FROM unnest(%s::text[], %s::text[], %s::bigint[])
            WITH ORDINALITY AS passage (heading, text, digest, number)
    )
    INSERT INTO kb_postinglist (entry_id, terms, counts, sizes, digests) VALUES (%s, %s, %s, %s, %s)
"""


def fingerprint_of(text: PageText) -> str:
    return hashlib.sha256(json.dumps(vars(text)).encode()).hexdigest()


def write_entry(entry: SearchEntry, text: PageText, rows: EntryRows | None = None) -> None:
    """`rows` are the text's, if they have been worked out already."""
    headings, texts, digests, postings = rows or count_terms(text).rows()
    entry.kind, entry.title, entry.description = text.kind, text.title, text.description
    entry.aliases, entry.tags = list(text.aliases), [fold(tag) for tag in text.tags]
    entry.save()
    with connection.cursor() as cursor:
        cursor.execute(_INSERT, [entry.pk, headings, texts, digests, entry.pk, *postings])
    wake_embedder()
