"""Replaces the site with a backup, in one transaction: a failure leaves the old site whole."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import DatabaseError, connection, transaction

from kb.actions.accounts import operator
from kb.actions.audit import record_event
from kb.backup import schema
from kb.backup.keys import changing_key, key_after_restoring, key_check
from kb.backup.ledgers import apply_ledgers, require_fit, site_ledger
from kb.backup.loading import load_rows, migrate_to
from kb.backup.placing import discard_files, place_files
from kb.backup.reading import Backup
from kb.embeddings.graphs import keep_graphs
from kb.errors import InvalidInput, LorewellError
from kb.jobs.progress import Listener
from kb.jobs.running import give_up
from kb.models import Job, Vector
from kb.presence import is_being_served, other_processes
from kb.redaction.ledger import Ledger
from kb.storage import deletions_postponed, named_files
from kb.texts import counted

# A process that has just ended stays listed for a moment.
_SECONDS_TO_LEAVE = 2


@dataclass(frozen=True)
class Restored:
    replaced: bool
    migrations: int
    redactions: int
    warnings: list[str]


def restore_backup(
    backup: Backup,
    *,
    overwrite: bool,
    report: Listener,
    ledger: Ledger | None = None,
    keep_site_ledger: bool = True,
) -> Restored:
    _require_solitude()
    replaced = schema.has_content()
    if replaced and not overwrite:
        raise InvalidInput("This site has content. Add --overwrite to replace it with the backup.")
    key = key_after_restoring(backup.key)
    if ledger:
        require_fit(ledger, key)
    ledgers = [*([ledger] if ledger else []), *([site_ledger()] if keep_site_ledger else [])]
    old_files = _files_of_old_site()
    with _all_or_nothing(key) as added, deletions_postponed() as deleted:
        load_rows(backup, report)
        place_files(backup, added, report)
        migrations = migrate_to()
        _settle_jobs()
        made_at = f"{backup.manifest.made_at:%Y-%m-%d %H:%M} UTC"
        record_event(operator(), "backup.restored", None, space_id=None, made_at=made_at)
        report("Applying redactions", 0, 0)
        redactions, warnings = apply_ledgers(*ledgers)
        _build_graphs()
        unused = old_files.union(added, deleted) - named_files()
        _require_solitude()
    discard_files(unused)
    return Restored(replaced, migrations, redactions, _warnings(backup) + warnings)


@contextmanager
def _all_or_nothing(key: str) -> Iterator[list[str]]:
    """Gives a list for the names of new files, which a rollback would otherwise leave behind."""
    added: list[str] = []
    with changing_key(key):
        try:
            with transaction.atomic():
                schema.lift_time_limits(connection)
                yield added
        except BaseException as error:
            discard_files(added)
            if isinstance(error, DatabaseError | OSError):
                raise _failure(error) from error
            raise


def _require_solitude() -> None:
    """Other processes hold the search index and the secret key in memory."""
    deadline = time.monotonic() + _SECONDS_TO_LEAVE
    while other_processes():
        if is_being_served():
            raise LorewellError("The site is being served. Stop `serve` or `web`, then restore.")
        if time.monotonic() > deadline:
            raise LorewellError("Another Lorewell process is using the database. Stop it first.")
        time.sleep(0.05)


def _files_of_old_site() -> set[str]:
    """Its schema may be older, newer or broken, and none of those may keep it from a restore."""
    migrations = schema.applied_migrations(connection)
    known = migrations - set(schema.unknown_among(migrations))
    try:
        with transaction.atomic():
            return schema.files_named_in(connection, schema.shapes_after(known) if known else [])
    except DatabaseError:
        return set()


def _warnings(backup: Backup) -> list[str]:
    warnings = []
    if key_check() != backup.manifest.key_check:
        advice = (
            "Set LOREWELL_SECRET_KEY to the key in the archive's secret-key"
            if backup.key
            else "Set LOREWELL_SECRET_KEY to what it was"
        )
        warnings.append(
            "This site's secret key differs from the backup's, so it cannot read waiting uploads "
            f"or the addresses of syncs, or recognise redacted text. {advice}."
        )
    if missing := len(backup.manifest.missing_files):
        warnings.append(f"{counted(missing, 'file')} had been lost before the backup was made.")
    return warnings


def _settle_jobs() -> None:
    """What was under way has no process now. `serve` triggers whatever is queued."""
    unfinished = Job.objects.filter(finished_at=None)
    unfinished.filter(kind="backup").delete()
    for job in unfinished.filter(in_foreground=True):
        give_up(job, None)
    unfinished.update(state=Job.State.QUEUED)


def _build_graphs() -> None:
    # PostgreSQL will not index a table whose deferred checks are still to be made.
    connection.check_constraints()
    for model, space_id in Vector.objects.values_list("model", "space_id").distinct():
        keep_graphs(model, space_id)


def _failure(error: DatabaseError | OSError) -> LorewellError:
    # The later lines of a database's message can quote a row.
    reason = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
    return LorewellError(f"The restore failed ({reason}). The site is as it was.")
