"""The tables as they were after a given set of migrations, which need not be today's."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import connection, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]

# Sign-ins, counters and the triggers of jobs: restoring would only revive stale ones.
_PASSING = {"django_session", "kb_cacheentry", "kb_tally", "django_q_ormq", "django_q_task"}
# A backup may be restored under another key, or into another store.
_PASSING.add("kb_deployment")

quoted = connection.ops.quote_name


@dataclass(frozen=True)
class TableShape:
    name: str
    columns: list[str]
    file_columns: list[str]
    counted_column: str | None

    @property
    def is_backed_up(self) -> bool:
        return self.name not in _PASSING

    @property
    def with_columns(self) -> str:
        return f"{quoted(self.name)} ({', '.join(map(quoted, self.columns))})"

    def sequence(self, database: BaseDatabaseWrapper) -> str:
        statement = "SELECT pg_get_serial_sequence(%s, %s)"
        return str(first_column(database, statement, quoted(self.name), self.counted_column)[0])


def applied_migrations(database: BaseDatabaseWrapper) -> set[Migration]:
    """Another project's, in the same database, are left out."""
    ours = MigrationLoader(None).migrated_apps
    return {one for one in MigrationRecorder(database).applied_migrations() if one[0] in ours}


def unknown_among(migrations: Collection[Migration]) -> list[Migration]:
    known = MigrationLoader(None).graph.nodes
    return sorted(one for one in migrations if one not in known)


def shapes_after(migrations: Collection[Migration]) -> list[TableShape]:
    return list(_shapes_after(frozenset(migrations)))


@lru_cache(maxsize=4)
def _shapes_after(migrations: frozenset[Migration]) -> list[TableShape]:
    """Each call builds a class for every model, and one restore asks several times."""
    state = MigrationLoader(None).graph.make_state(sorted(migrations))
    metas = (model._meta for model in state.apps.get_models(include_auto_created=True))
    shapes = (_shape(meta) for meta in metas if meta.managed and not meta.proxy)
    return sorted(shapes, key=lambda shape: shape.name)


def files_named_in(database: BaseDatabaseWrapper, shapes: list[TableShape]) -> set[str]:
    return {
        name
        for shape in shapes
        for column in shape.file_columns
        for name in first_column(database, f"SELECT {quoted(column)} FROM {quoted(shape.name)}")
        if name
    }


def has_content() -> bool:
    """A site that has only been migrated or served has none. It works on any version's schema."""
    tables = connection.introspection.table_names()
    wanted = {"kb_space": "true", "kb_user": "NOT is_operator"}
    return any(
        first_column(connection, f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1")
        for table, condition in wanted.items()
        if table in tables
    )


def first_column(database: BaseDatabaseWrapper, statement: str, *values: Any) -> list[Any]:
    with database.cursor() as cursor:
        cursor.execute(statement, values or None)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []


def lift_time_limits(database: BaseDatabaseWrapper) -> None:
    """For this transaction. An outside server's limits suit requests, not copying a whole site."""
    first_column(
        database,
        "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0",
    )


def _shape(meta: Any) -> TableShape:
    fields = [field for field in meta.local_concrete_fields if not field.generated]
    return TableShape(
        name=meta.db_table,
        columns=sorted(field.column for field in fields),
        file_columns=[str(one.column) for one in fields if isinstance(one, models.FileField)],
        counted_column=meta.auto_field and meta.auto_field.column,
    )
