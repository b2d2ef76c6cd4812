"""Imports as jobs: requested from the browser for a worker, or run by a command."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from django.core.files import File
from django.db import transaction

from ingest.models import ImportRun
from ingest.origins import Origin, is_git_url, open_origin
from ingest.origins.git_urls import repository_name
from ingest.pipeline.report import Report
from ingest.pipeline.run import import_origin
from ingest.sealing import crypt
from ingest.signals import import_finished
from kb.access import Actor, require_role
from kb.actions.changesets import open_changeset
from kb.errors import InvalidInput, NotAllowed
from kb.jobs.progress import Listener, Progress
from kb.jobs.queue import request_job
from kb.jobs.registry import JobKind
from kb.jobs.running import run_now
from kb.models import ChangeSet, Job, Role, Space
from kb.scrubbing import scrub


def request_upload_import(
    *, actor: Actor, space: Space, name: str, chunks: Iterable[bytes]
) -> ImportRun:
    require_role(actor, space.pk, Role.EDITOR, "import")
    return _request(actor, ImportRun(space=space, name=scrub(name).text), chunks)


def request_git_import(*, actor: Actor, space: Space, url: str) -> ImportRun:
    require_role(actor, space.pk, Role.EDITOR, "import")
    # The server does the fetching, and it can reach hosts that its visitors cannot.
    if not actor.is_site_admin:
        raise NotAllowed("Only a site admin can import from a URL. Upload a zip of it instead.")
    if not url.lower().startswith("https://") or not is_git_url(url):
        raise InvalidInput("Give the repository's https:// address.")
    run = ImportRun(space=space, name=scrub(repository_name(url)).text, sealed_is_url=True)
    return _request(actor, run, [url.encode()])


def import_now(
    *,
    actor: Actor,
    space: Space,
    origin: Origin,
    approve: bool = False,
    dry_run: bool = False,
    listener: Listener | None = None,
) -> ImportRun:
    """A dry run leaves no files behind; its caller rolls back the transaction."""
    require_role(actor, space.pk, Role.EDITOR, "import")

    def work(job: Job, progress: Progress) -> None:
        run = ImportRun.objects.create(space=space, job=job, name=scrub(origin.name).text)
        _import(actor, run, origin, progress, approve=approve, dry_run=dry_run)

    job = run_now(kind="import", space=space, requested_by=actor.user, listener=listener, work=work)
    return job.import_run


def _request(actor: Actor, run: ImportRun, chunks: Iterable[bytes]) -> ImportRun:
    with tempfile.TemporaryFile() as sealed:
        sealed.writelines(crypt(run.pk, chunks))
        run.sealed.save(f"uploads/{run.pk}", File(sealed), save=False)
    with transaction.atomic():
        run.job = request_job(kind="import", space=run.space, requested_by=actor.user)
        run.save()
    return run


def _work(job: Job, progress: Progress) -> None:
    run = job.import_run
    if job.requested_by is None or not job.requested_by.is_active:
        raise NotAllowed("The account that asked for this import is no longer active.")
    # An attempt that was killed after its last step has nothing left to do.
    if not run.report:
        progress.report("Opening the source")
        with _unsealed(run) as origin:
            _import(Actor(job.requested_by), run, origin, progress)
    run.sealed.delete()


@contextmanager
def _unsealed(run: ImportRun) -> Iterator[Origin]:
    with run.sealed.open("rb") as sealed, tempfile.TemporaryDirectory() as folder:
        chunks = crypt(run.pk, sealed.chunks())
        if run.sealed_is_url:
            location = b"".join(chunks).decode()
        else:
            location = f"{folder}/upload"
            with Path(location).open("wb") as upload:
                upload.writelines(chunks)
        with open_origin(location, name=run.name) as origin:
            # The temporary path differs each time, so an upload is known by its name.
            yield origin if run.sealed_is_url else replace(origin, locator=run.name)


def _import(
    actor: Actor,
    run: ImportRun,
    origin: Origin,
    progress: Progress,
    *,
    approve: bool = False,
    dry_run: bool = False,
) -> None:
    job = run.job
    if job.changeset is None:
        job.changeset = open_changeset(actor=actor, space=run.space, kind=ChangeSet.Kind.IMPORT)
        job.save(update_fields=["changeset"])
    report = Report(format="markdown", origin=origin.kind, commit=origin.commit)
    run.source = import_origin(
        actor=actor.within(job.changeset),
        space=run.space,
        origin=origin,
        report=report,
        progress=progress,
        approve=approve,
        dry_run=dry_run,
    )
    job.result = {"pages": report.pages, "created": report.created, "updated": report.updated}
    with transaction.atomic():
        run.report = asdict(report)
        run.save()
        if job.changeset.changes.exists():
            import_finished.send(sender=ImportRun, space=run.space)


def _record_failure(job: Job, message: str) -> None:
    if run := ImportRun.objects.filter(job=job).first():
        run.error = scrub(message).text
        run.sealed.delete(save=False)
        run.save()


IMPORT_JOB = JobKind(name="import", work=_work, on_failure=_record_failure)
