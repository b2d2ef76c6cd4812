"""An HNSW index for each large space.

One index for the whole site would give its nearest vectors first and filter by space after, which
leaves a small space with few or none. So a small space is compared exactly, and a large one has a
partial index of its own.
"""

from django.db import connection

from kb.models import Vector

# Up to this many passages, a query is compared with every one.
MOST_COMPARED_EXACTLY = 10_000
_MOST_DIMENSIONS = 4000

_GRAPHS = """
    SELECT relname, indisvalid FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
    WHERE indrelid = 'kb_vector'::regclass AND starts_with(relname, %s)
"""


def keep_graphs(model: int, space_id: int) -> None:
    prefix = f"vector_graph_{space_id:d}_"
    # Writes go on meanwhile. PostgreSQL allows that only outside a transaction.
    manner = "" if connection.in_atomic_block else "CONCURRENTLY"
    names = {f"{prefix}{abs(model):x}_{evidence:d}": evidence for evidence in (False, True)}
    with connection.cursor() as cursor:
        cursor.execute(_GRAPHS, [prefix])
        for name, is_whole in cursor.fetchall():
            if is_whole and name in names:
                del names[name]
            else:
                cursor.execute(f"DROP INDEX {manner} IF EXISTS {connection.ops.quote_name(name)}")
        for name, is_evidence in names.items():
            vectors = Vector.objects.filter(space_id=space_id, model=model, is_evidence=is_evidence)
            if vectors.count() <= MOST_COMPARED_EXACTLY:
                continue
            dimensions = len(vectors[0].embedding)
            if dimensions > _MOST_DIMENSIONS:
                continue
            # The build is many times slower once the graph no longer fits in this.
            cursor.execute("SET maintenance_work_mem = '512MB'")
            # A parallel build would take that from shared memory, which containers keep small.
            cursor.execute("SET max_parallel_maintenance_workers = 0")
            cursor.execute(
                f"CREATE INDEX {manner} {name} ON kb_vector "
                f"USING hnsw ((embedding::halfvec({dimensions:d})) halfvec_ip_ops) "
                "WHERE space_id = %s AND model = %s AND is_evidence = %s",
                [space_id, model, is_evidence],
            )
            cursor.execute("RESET maintenance_work_mem; RESET max_parallel_maintenance_workers")
            cursor.execute("ANALYZE kb_vector")
