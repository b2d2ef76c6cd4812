"""Gives an empty database the schema that the migrations lead to, without taking their steps.

Django rebuilds every related model class after each step, which takes twenty times as long.
"""

from collections.abc import Sequence

from django.contrib.postgres.operations import CreateExtension
from django.db import connection, transaction
from django.db.migrations import Migration, RunSQL
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState


def is_new(executor: MigrationExecutor) -> bool:
    """Another project's migrations, in the same database, do not count."""
    return set(executor.loader.graph.nodes).isdisjoint(executor.loader.applied_migrations)


@transaction.atomic
def create_schema(executor: MigrationExecutor, migrations: Sequence[Migration]) -> None:
    """`RunSQL` runs once all the tables are there. `RunPython` has no rows to mend, so does not."""
    state = ProjectState()
    for migration in migrations:
        migration.mutate_state(state, preserve=False)
    _run_each(CreateExtension, migrations, state)
    with connection.schema_editor() as editor:
        for model in state.apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
    _run_each(RunSQL, migrations, state)
    for migration in migrations:
        for app, name in migration.replaces or [(migration.app_label, migration.name)]:
            executor.recorder.record_applied(app, name)
    executor.check_replacements()


def _run_each(kind: type[Operation], migrations: Sequence[Migration], state: ProjectState) -> None:
    with connection.schema_editor() as editor:
        for migration in migrations:
            for operation in migration.operations:
                if isinstance(operation, kind):
                    operation.database_forwards(migration.app_label, editor, state, state)
