"""Puts a backup's rows in place of the database's, inside the caller's transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from kb.backup import schema
from kb.backup.manifest import CHUNK
from kb.backup.reading import Backup
from kb.backup.schema import Migration, TableShape, first_column, quoted
from kb.errors import InvalidInput
from kb.jobs.progress import Listener
from kb.new_database import create_schema, is_new

# By these, what a newer version added is found too: going back to a backup undoes an upgrade.
_OWN_PREFIXES = ("kb_", "ingest_", "dreaming_")

_FUNCTIONS = """
    SELECT oid::regprocedure::text FROM pg_proc
    WHERE pronamespace = current_schema()::text::regnamespace AND proname ^@ ANY(%s)
"""
_COLUMNS = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(%s) AND NOT attisdropped"
# Each row is a statement that removes something, and one that puts it back. A graph of vectors
# belongs to a space of the old site, so it is not put back.
_OBSTACLES = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s',
            conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%(tables)s::regclass[])
    UNION ALL
    SELECT format('DROP INDEX %%s', indexrelid::regclass),
        CASE WHEN pg_get_indexdef(indexrelid) !~ 'USING hnsw' THEN pg_get_indexdef(indexrelid) END
    FROM pg_index WHERE NOT indisunique AND indrelid = ANY(%(tables)s::regclass[])
"""


def load_rows(backup: Backup, report: Listener) -> None:
    if not _has_schema_of(backup):
        report("Creating tables", 0, 0)
        _drop_site()
        migrate_to(backup.manifest.migrations)
    tables = [quoted(shape.name) for shape in backup.shapes]
    first_column(connection, f"TRUNCATE {', '.join(tables)}")
    shapes = [shape for shape in backup.shapes if shape.is_backed_up]
    with _without_keys_and_indexes(tables):
        for done, shape in enumerate(shapes, start=1):
            _load_table(backup, shape)
            report("Loading tables", done, len(shapes))
        report("Building indexes", 0, 0)
    first_column(connection, f"ANALYZE {', '.join(tables)}")


def migrate_to(targets: Sequence[Migration] | None = None) -> int:
    """Forwards, by default to the latest. Gives the number of migrations that it applied."""
    # PostgreSQL will not alter a table whose deferred checks are still to be made.
    executor = MigrationExecutor(connection, lambda *_: connection.check_constraints())
    graph = executor.loader.graph
    wanted = list(targets or graph.leaf_nodes())
    # To the executor, a target that an earlier one has brought along means going back to it.
    needed = {parent.key for one in wanted for parent in graph.node_map[one].parents}
    wanted = [one for one in wanted if one not in needed]
    plan = executor.migration_plan(wanted)
    if is_new(executor):
        create_schema(executor, [migration for migration, _ in plan])
    elif plan:
        executor.migrate(wanted, plan=plan)
    return len(plan)


def _has_schema_of(backup: Backup) -> bool:
    return schema.applied_migrations(connection) == set(backup.manifest.migrations) and all(
        set(shape.columns) <= set(first_column(connection, _COLUMNS, quoted(shape.name)))
        for shape in backup.shapes
    )


def _drop_site() -> None:
    known = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    for table in connection.introspection.table_names():
        if table in known or table.startswith(_OWN_PREFIXES):
            first_column(connection, f"DROP TABLE {quoted(table)} CASCADE")
    for function in first_column(connection, _FUNCTIONS, list(_OWN_PREFIXES)):
        first_column(connection, f"DROP FUNCTION {function} CASCADE")
    recorder = MigrationRecorder(connection)
    if recorder.has_table():
        labels = [app.label for app in apps.get_app_configs()]
        recorder.migration_qs.filter(app__in=labels).delete()


@contextmanager
def _without_keys_and_indexes(tables: list[str]) -> Iterator[None]:
    """Building and checking each once is several times quicker than doing so row by row."""
    with connection.cursor() as cursor:
        cursor.execute(_OBSTACLES, {"tables": tables})
        obstacles = cursor.fetchall()
    for removing, _ in obstacles:
        first_column(connection, removing)
    yield
    for _, putting_back in obstacles:
        if putting_back:
            first_column(connection, putting_back)


def _load_table(backup: Backup, shape: TableShape) -> None:
    table = backup.manifest.tables[shape.name]
    with connection.cursor() as cursor, connection.wrap_database_errors:
        statement = f"COPY {shape.with_columns} FROM STDIN"
        with backup.table(shape.name) as rows, cursor.copy(statement) as copy:
            while chunk := rows.read(CHUNK):
                copy.write(chunk)
        if cursor.rowcount != table.rows:
            raise InvalidInput(f"The backup is damaged: {shape.name} has the wrong number of rows.")
    if shape.counted_column:
        # Unlike setval, this is undone if the transaction fails.
        restart = f"RESTART WITH {table.next_id or 1:d}"
        first_column(connection, f"ALTER SEQUENCE {shape.sequence(connection)} {restart}")
