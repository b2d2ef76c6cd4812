from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest
from django.db import DatabaseError, OperationalError, connection, connections, transaction
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from config.monitoring.logs import TextFormatter
from kb.actions.changesets import open_changeset, undo_changeset
from kb.embeddings.waking import queue_a_turn
from kb.errors import InvalidInput, Unavailable
from kb.jobs.queue import request_job
from kb.jobs.registry import JOB_KINDS, JobKind
from kb.jobs.running import run_now, run_triggered, space_lock
from kb.jobs.schedules import (
    install_schedules,
    recover_jobs,
    recover_lost_jobs,
    request_nightly_jobs,
)
from kb.models import AuditEvent, Change, Job

PAGE_TEXT = "confidential"


@pytest.fixture
def queue(monkeypatch, space):
    def request(work, **options):
        monkeypatch.setitem(JOB_KINDS, "trial", JobKind(name="trial", work=work, **options))
        return request_job(kind="trial", space=space)

    return request


def drain():
    """Deliver each trigger as a worker would, including those that the work itself adds."""
    for _ in range(20):
        if not (trigger := OrmQ.objects.order_by("pk").first()):
            return
        trigger.delete()
        run_triggered(*trigger.args())
    pytest.fail("The queue never empties.")


def outcome(job):
    return Job.objects.values_list("state", "attempts", "error").get(pk=job.pk)


def raising(error):
    def work(job, progress):
        raise error

    return work


@contextmanager
def held_elsewhere(space):
    lock = space_lock(space.pk, wait=True)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(lock.__enter__).result()
        try:
            yield
        finally:
            thread.submit(lock.__exit__, None, None, None).result()
            thread.submit(connections.close_all).result()


def test_an_attempt_is_counted_first_and_a_repeated_trigger_does_nothing(queue):
    seen = []
    job = queue(lambda job, progress: seen.append(outcome(job)))
    run_triggered(job.pk)
    drain()
    assert (seen, outcome(job)) == ([("running", 1, "")], ("done", 1, ""))


def test_progress_reaches_the_row(queue):
    job = queue(lambda job, progress: list(progress.over("Reading", "abc")))
    drain()
    assert Job.objects.values_list("stage", "done", "total").get(pk=job.pk) == ("Reading", 3, 3)


def test_a_poison_job_stops_and_quotes_nothing(queue, caplog, monkeypatch):
    monkeypatch.setattr(caplog.handler, "formatter", TextFormatter())
    told = []
    job = queue(raising(ValueError(PAGE_TEXT)), on_failure=lambda job, why: told.append(why))
    drain()
    assert outcome(job) == ("failed", 3, "ValueError")
    assert len(told) == 1
    assert "ValueError" in caplog.text
    assert PAGE_TEXT not in f"{caplog.text}{told}{list(Job.objects.values())}"


def test_bad_input_is_not_tried_again(queue):
    job = queue(raising(InvalidInput("No files.")))
    drain()
    assert outcome(job) == ("failed", 1, "InvalidInput")


def test_a_job_that_kills_its_worker_is_recovered_and_then_given_up(queue):
    job = queue(raising(SystemExit()))
    for attempt in (1, 2, 3):
        with pytest.raises(SystemExit):
            drain()
        assert outcome(job) == ("running", attempt, "")
        recover_jobs()
    drain()
    assert outcome(job) == ("failed", 3, "ProcessDied")


def test_a_busy_space_waits_and_a_restart_finds_the_lost_trigger(queue, space):
    job = queue(lambda job, progress: None)
    with held_elsewhere(space):
        drain()
        install_schedules()
    assert (outcome(job), OrmQ.objects.count()) == (("queued", 0, ""), 0)
    install_schedules()
    drain()
    assert (outcome(job), Schedule.objects.count()) == (("done", 1, ""), 9)


def test_a_killed_command_and_an_unknown_kind_end_as_failed(space):
    killed = Job.objects.create(space=space, kind="gone", state="running", in_foreground=True)
    unknown = Job.objects.create(space=space, kind="gone")
    recover_jobs()
    drain()
    assert (outcome(killed)[0], outcome(unknown)[0]) == ("failed", "failed")


def test_running_now_takes_the_place_of_a_queued_job(queue, space):
    job = queue(lambda job, progress: None)
    assert run_now(kind="trial", space=space) == job
    drain()
    assert outcome(job) == ("done", 1, "")


def test_a_failed_command_frees_the_space_and_wakes_the_next_job(queue, space):
    job = queue(lambda job, progress: None)
    OrmQ.objects.all().delete()
    with pytest.raises(ValueError):
        run_now(kind="other", space=space, work=raising(ValueError()))
    drain()
    assert outcome(job)[0] == "done"
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [f"jobs:{space.pk}"])
        assert cursor.fetchone() == (False,)


def test_each_space_gets_one_nightly_job(queue, space, other_space):
    queue(lambda job, progress: None, nightly=True)
    request_nightly_jobs()
    request_nightly_jobs()
    spaces = Job.objects.filter(kind="trial").values_list("space", flat=True)
    assert sorted(spaces) == [space.pk, other_space.pk]


def test_audit_events_and_changes_hold_no_page_text(admin, space, make_page, edit_page):
    actor = admin.within(open_changeset(actor=admin, space=space, kind="import"))
    page = make_page(PAGE_TEXT, PAGE_TEXT, actor=actor, tags=[PAGE_TEXT])
    edit_page(page, actor=actor, description=PAGE_TEXT)
    undo_changeset(actor=admin, changeset_id=actor.changeset.pk)
    events = AuditEvent.objects.filter(subject_id=page.pk).order_by("pk")
    assert [e.action for e in events] == [
        "artifact.created",
        "artifact.edited",
        "artifact.reverted",
    ]
    assert PAGE_TEXT not in str([*AuditEvent.objects.values(), *Change.objects.values()])


@pytest.mark.django_db(transaction=True)
def test_a_job_that_has_lost_its_lock_writes_no_more(queue, space, make_page):
    def survive_a_restart(job, progress):
        with suppress(DatabaseError), transaction.atomic():
            connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        with suppress(Exception):
            make_page("Written beside its successor")

    job = queue(survive_a_restart)
    run_triggered(job.pk)
    assert outcome(job) == ("running", 1, "")
    with pytest.raises(OperationalError, match="connection was lost"):
        run_now(kind="other", space=space, work=survive_a_restart)
    assert not space.artifacts.exists()


def test_every_machine_sweeps_and_a_lost_job_is_triggered_once(space):
    job = Job.objects.create(space=space, kind="dream", state="running", attempts=1)
    for _ in range(3):
        recover_lost_jobs()
    assert (outcome(job), OrmQ.objects.count()) == (("queued", 1, ""), 1)


def test_a_stopping_cluster_hands_its_job_back_at_no_cost(queue, monkeypatch):
    stopping = []
    monkeypatch.setattr("kb.jobs.pausing._reasons_to_leave", [lambda: bool(stopping)])

    def work(job, progress):
        stopping.append(True)
        progress.report("Reading")

    job = queue(work)
    OrmQ.objects.all().delete()
    run_triggered(job.pk)
    assert (outcome(job), OrmQ.objects.count()) == (("queued", 0, ""), 1)


def test_a_job_waits_for_the_file_store_and_then_gives_its_reason(queue):
    told = []
    job = queue(raising(Unavailable("It is full.")), on_failure=lambda job, why: told.append(why))
    OrmQ.objects.all().delete()
    before = timezone.now()
    run_triggered(job.pk)
    recover_jobs()
    assert outcome(job) == ("queued", 1, "Unavailable")
    assert OrmQ.objects.get().lock >= before + timedelta(minutes=1)
    drain()
    assert (outcome(job), told) == (("failed", 3, "Unavailable"), ["It is full."])


def test_an_embedding_backlog_neither_piles_up_nor_takes_an_imports_worker(db):
    for _ in range(10):
        queue_a_turn()
    assert list(OrmQ.objects.values_list("key", flat=True)) == ["embedding"] * 4
