"""Brings the schema up to date, one process at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from config.database.safeguard import backing_up_first
from config.errors import StartupError, first_line
from kb.new_database import create_schema, is_new

_EXTENSIONS = {"vector": "pgvector", "pg_trgm": "pg_trgm", "unaccent": "unaccent"}
_MIGRATION_LOCK = int.from_bytes(b"lorewell")


@contextmanager
def migration_lock() -> Iterator[None]:
    _query("SELECT pg_advisory_lock(%s)", _MIGRATION_LOCK)
    try:
        yield
    finally:
        # Releases the lock, whatever state a failure left the session in.
        connection.close()


def apply_pending_migrations() -> None:
    if not has_pending_migrations():
        return
    with migration_lock():
        if has_pending_migrations():
            prepare_server()
            if sys.stderr.isatty():
                print("Updating the database...", file=sys.stderr)
            _migrate()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    if is_new(executor):
        with transaction.atomic():
            create_schema(executor, _pending(executor))
            emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    else:
        with backing_up_first():
            call_command("migrate", interactive=False, verbosity=0, stdout=sys.stderr)


def prepare_server() -> None:
    _require_utf8()
    _create_extensions()


def has_pending_migrations() -> bool:
    return bool(_pending(MigrationExecutor(connection)))


def _pending(executor: MigrationExecutor) -> list[Migration]:
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return [migration for migration, _ in plan]


def _require_utf8() -> None:
    [encoding] = _query("SHOW server_encoding")
    if encoding != "UTF8":
        raise StartupError(
            f"The database's encoding is {encoding}. "
            "Create one with ENCODING 'UTF8', and name it in DATABASE_URL."
        )


def _create_extensions() -> None:
    """Ahead of the migrations, whose own errors would not say what to do."""
    available = _query("SELECT name FROM pg_available_extensions")
    for extension, product in _EXTENSIONS.items():
        if extension not in available:
            raise StartupError(
                f"The PostgreSQL server has no {product} extension. Install {product} there, "
                "or unset DATABASE_URL to let Lorewell run its own server."
            )
        try:
            _query(f"CREATE EXTENSION IF NOT EXISTS {extension}")
        except DatabaseError as error:
            raise StartupError(
                f"Cannot enable {product} ({first_line(error)}). Have a superuser run "
                f'"CREATE EXTENSION {extension}" in this database.'
            ) from error


def _query(sql: str, *parameters: int) -> list[object]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []
