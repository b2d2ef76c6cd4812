"""Gives each passage of a space its vector."""

import math
import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import islice

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from kb.cues.vectors import fill_cue_vectors
from kb.embeddings.choice import current_embedder
from kb.embeddings.embedder import Embedder, ModelUnavailable, Vectors
from kb.embeddings.failures import remember_failure
from kb.embeddings.graphs import keep_graphs
from kb.embeddings.vectors import as_literal, refuse_other_dimensions, stored_dimensions
from kb.jobs.progress import Listener
from kb.locks import session_lock
from kb.models import Passage, SearchEntry, Vector
from kb.search.passages import text_to_embed

_ENTRIES_PER_ROUND = 50
_PASSAGES_PER_CALL = 32
MOST_VECTORS_ALWAYS_TIDY = 10_000
_SECONDS_BETWEEN_FORGETTING = 600
_forgot_at: dict[tuple[int, int], float] = {}

# The lock makes a deletion of the passage wait, or else leaves no row to store a vector for.
_STORE = """
    INSERT INTO kb_vector (space_id, is_evidence, model, digest, embedding)
    SELECT %s, %s, %s, passage.digest, made.embedding::halfvec
    FROM unnest(%s::bigint[], %s::text[]) AS made (id, embedding),
        LATERAL (SELECT digest FROM kb_passage WHERE id = made.id FOR KEY SHARE SKIP LOCKED)
            AS passage
    ON CONFLICT DO NOTHING
"""
_COPY_KNOWN = """
    INSERT INTO kb_vector (space_id, is_evidence, model, digest, embedding)
    SELECT %s, %s, model, digest, embedding FROM unnest(%s::bigint[]) AS wanted,
        LATERAL (SELECT * FROM kb_vector WHERE digest = wanted AND model = %s LIMIT 1) AS known
    ON CONFLICT DO NOTHING
"""
_FORGET = """
    DELETE FROM kb_vector WHERE space_id = %(space)s AND (model <> %(model)s OR digest IN (
        SELECT digest FROM kb_vector WHERE space_id = %(space)s
        EXCEPT SELECT digest FROM kb_searchentry AS entry,
            LATERAL (SELECT digest FROM kb_passage WHERE entry_id = entry.id OFFSET 0) AS passage
        WHERE space_id = %(space)s
    ))
"""


def waiting_entries(embedder: Embedder, space_id: int | None = None) -> QuerySet[SearchEntry]:
    # Two ranges rather than an inequality, which an index could not serve.
    waiting = Q(embedded_by__lt=embedder.key) | Q(embedded_by__gt=embedder.key)
    entries = SearchEntry.objects.filter(waiting)
    if embedder.is_outside:
        entries = entries.filter(space__allows_outside_models=True)
    return entries if space_id is None else entries.filter(space_id=space_id)


def embed_now(space_id: int, report: Listener | None = None) -> str:
    """For a command: fills the space on every core. Gives the reason if the model fails."""
    embedder = current_embedder()
    if embedder is None:
        return ""
    waiting = waiting_entries(embedder, space_id).count()

    def tell() -> None:
        if report:
            left = waiting_entries(embedder, space_id).count()
            report("Embedding pages", max(waiting - left, 0), waiting)

    try:
        with embedding_lock(space_id, wait=True):
            fill_space(embedder, space_id, threads=os.cpu_count() or 1, after_round=tell)
    except ModelUnavailable as error:
        remember_failure(embedder, error)
        return str(error)
    return ""


def embedding_lock(space_id: int, *, wait: bool) -> AbstractContextManager[bool]:
    """Not the lock of the space's jobs, which a long backlog would keep from imports."""
    return session_lock("embedding", space_id, wait=wait)


def fill_space(
    embedder: Embedder,
    space_id: int,
    *,
    deadline: float = math.inf,
    threads: int = 1,
    after_round: Callable[[], None] = lambda: None,
) -> bool:
    """Whether it finished. Cues go first, then the newest pages, and evidence last."""
    if not fill_cue_vectors(embedder, space_id, deadline):
        return False
    for is_evidence in (False, True):
        waiting = waiting_entries(embedder, space_id).filter(artifact__isnull=is_evidence)
        newest = waiting.order_by("-pk").values_list("pk", flat=True)
        while entry_ids := list(newest[:_ENTRIES_PER_ROUND]):
            missing = iter(_without_vectors(embedder, space_id, is_evidence, entry_ids))
            while passages := list(islice(missing, _PASSAGES_PER_CALL)):
                if time.monotonic() > deadline:
                    return False
                vectors = embedder.embed_passages([text for _, text in passages], threads=threads)
                _store(embedder, space_id, is_evidence, [pk for pk, _ in passages], vectors)
            _mark_embedded(embedder, entry_ids)
            after_round()
    if _is_time_to_forget(embedder, space_id):
        forget_unused_vectors(embedder, space_id)
    keep_graphs(embedder.key, space_id)
    return True


def _is_time_to_forget(embedder: Embedder, space_id: int) -> bool:
    """It reads every passage, which a large space cannot afford after each edit."""
    key, now = (space_id, embedder.key), time.monotonic()
    is_large = Vector.objects.filter(space_id=space_id)[MOST_VECTORS_ALWAYS_TIDY:].exists()
    if is_large and now < _forgot_at.get(key, -math.inf) + _SECONDS_BETWEEN_FORGETTING:
        return False
    _forgot_at[key] = now
    return True


def forget_unused_vectors(embedder: Embedder, space_id: int) -> None:
    """Those of an earlier model, and of text that the space no longer has."""
    with connection.cursor() as cursor:
        cursor.execute(_FORGET, {"space": space_id, "model": embedder.key})


def forget_vectors_of_lost_text(space_id: int) -> int:
    """Whichever model made them, and even if embeddings are now off."""
    with connection.cursor() as cursor:
        # No model differs from NULL.
        cursor.execute(_FORGET, {"space": space_id, "model": None})
        return int(cursor.rowcount)


def _without_vectors(
    embedder: Embedder, space_id: int, is_evidence: bool, entry_ids: list[int]
) -> list[tuple[int, str]]:
    """A passage's id and text for each distinct text that no space has a vector for."""
    passages = Passage.objects.filter(entry_id__in=entry_ids)
    rows = passages.values_list("digest", "pk", "entry__title", "heading", "text")
    texts = {digest: (pk, text_to_embed(*parts)) for digest, pk, *parts in rows}
    with connection.cursor() as cursor:
        cursor.execute(_COPY_KNOWN, [space_id, is_evidence, list(texts), embedder.key])
    stored = Vector.objects.filter(model=embedder.key, digest__in=texts)
    known = set(stored.values_list("digest", flat=True))
    return [passage for digest, passage in texts.items() if digest not in known]


def _store(
    embedder: Embedder,
    space_id: int,
    is_evidence: bool,
    passage_ids: list[int],
    vectors: Vectors,
) -> None:
    refuse_other_dimensions(vectors, stored_dimensions(space_id, embedder.key))
    literals = [as_literal(vector) for vector in vectors]
    with connection.cursor() as cursor:
        cursor.execute(_STORE, [space_id, is_evidence, embedder.key, passage_ids, literals])


@transaction.atomic
def _mark_embedded(embedder: Embedder, entry_ids: list[int]) -> None:
    """Rows that a writer holds are left for the next round, since waiting could deadlock."""
    entries = SearchEntry.objects.filter(pk__in=entry_ids)
    free = list(entries.select_for_update(skip_locked=True).values_list("pk", flat=True))
    SearchEntry.objects.filter(pk__in=free).update(embedded_by=embedder.key)
    if not free:
        time.sleep(0.1)
