"""An HNSW index for each large space.

One index for the whole site would give its nearest vectors first and filter by space after, which
leaves a small space with few or none. So a small space is compared exactly, and a large one has a
partial index of its own.
"""

from collections.abc import Collection

from django.db import connection

from kb.embeddings.vectors import stored_dimensions
from kb.models import Vector

# Up to this many passages, a query is compared with every one.
MOST_COMPARED_EXACTLY = 10_000
_MOST_DIMENSIONS = 4000

_GRAPHS = """
    SELECT relname, indisvalid FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
    WHERE indrelid = 'kb_vector'::regclass AND starts_with(relname, %s)
"""


def keep_graphs(model: int, space_id: int) -> None:
    wanted = {f"{_prefix(space_id)}{abs(model):x}_{one:d}": one for one in (False, True)}
    kept = drop_graphs(space_id, keeping=wanted)
    for name, is_evidence in wanted.items():
        vectors = Vector.objects.filter(space_id=space_id, model=model, is_evidence=is_evidence)
        if name not in kept and vectors.count() > MOST_COMPARED_EXACTLY:
            _build(name, space_id, model, is_evidence)


def drop_graphs(space_id: int, keeping: Collection[str] = ()) -> list[str]:
    """Gives those that are left. One whose build was interrupted is dropped too."""
    kept = []
    with connection.cursor() as cursor:
        cursor.execute(_GRAPHS, [_prefix(space_id)])
        for name, is_whole in cursor.fetchall():
            if is_whole and name in keeping:
                kept.append(name)
            else:
                cursor.execute(f"DROP INDEX {_manner()} {connection.ops.quote_name(name)}")
    return kept


def _build(name: str, space_id: int, model: int, is_evidence: bool) -> None:
    dimensions = stored_dimensions(space_id, model)
    if dimensions > _MOST_DIMENSIONS:
        return
    with connection.cursor() as cursor:
        # The build is many times slower once the graph no longer fits in this.
        cursor.execute("SET maintenance_work_mem = '512MB'")
        # A parallel build would take that from shared memory, which containers keep small.
        cursor.execute("SET max_parallel_maintenance_workers = 0")
        cursor.execute(
            f"CREATE INDEX {_manner()} {name} ON kb_vector "
            f"USING hnsw ((embedding::halfvec({dimensions:d})) halfvec_ip_ops) "
            "WHERE space_id = %s AND model = %s AND is_evidence = %s",
            [space_id, model, is_evidence],
        )
        cursor.execute("RESET maintenance_work_mem; RESET max_parallel_maintenance_workers")
        cursor.execute("ANALYZE kb_vector")


def _prefix(space_id: int) -> str:
    return f"vector_graph_{space_id:d}_"


def _manner() -> str:
    """Writes go on meanwhile. PostgreSQL allows that only outside a transaction."""
    return "" if connection.in_atomic_block else "CONCURRENTLY"
