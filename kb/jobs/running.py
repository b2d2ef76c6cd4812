import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from kb.errors import LorewellError, Unavailable
from kb.jobs.holding import LockLost, is_lock_lost, space_lock, stop_if_lock_lost
from kb.jobs.pausing import Paused, is_inside_a_job, is_leaving, pausable, wait_until_resumed
from kb.jobs.progress import Cancelled, Listener, Progress
from kb.jobs.queue import trigger, trigger_every_lane, trigger_next
from kb.jobs.registry import JOB_KINDS, JobKind, Work
from kb.models import Job, Space, User
from kb.monitoring.context import logging_as

logger = logging.getLogger(__name__)

# Before the second attempt and the later ones, when the file store is full or down.
_WAITS_FOR_THE_STORE = (timedelta(minutes=1), timedelta(minutes=10))


def run_triggered(job_id: str) -> None:
    """What django-q2 calls, perhaps more than once for one job."""
    unfinished = Job.objects.filter(pk=job_id, finished_at=None, in_foreground=False)
    wanted = unfinished.first()
    if wanted is None:
        return
    try:
        with space_lock(wanted.lane, wait=False) as is_held:
            if not is_held:
                return
            if job := unfinished.first():
                with logging_as(job=job.pk, kind=job.kind), pausable(job):
                    _attempt_in_worker(job)
    except Paused:
        # A redaction triggers again whatever it has paused.
        if is_leaving():
            trigger(wanted)
    except LockLost:
        # Its row may be another worker's by now. If not, the sweep finds it.
        logger.warning("Job %s lost its connection to the database.", job_id)
    else:
        _wake_after(wanted)


def run_now(
    *,
    kind: str,
    space: Space | None,
    requested_by: User | None = None,
    listener: Listener | None = None,
    work: Work | None = None,
    on_start: Callable[[Job], None] | None = None,
) -> Job:
    """Run a job in this process, once the space is free. A failure is recorded and raised.

    Without `work` of its own, it takes the place of a queued job of its kind. `on_start` is
    given the job, for a caller that needs it after a failure too.
    """
    job = Job(kind=kind, space=space)
    with ExitStack() as leaving:
        leaving.callback(_wake_after, job)
        leaving.enter_context(space_lock(job.lane, wait=True))
        unfinished = Job.objects.filter(kind=kind, space=space, finished_at=None)
        job = (None if work else unfinished.order_by("created_at").first()) or job
        job.in_foreground, job.requested_by = True, requested_by or job.requested_by
        _start(job)
        try:
            if on_start:
                on_start(job)
            _work_through_pauses(job, work or JOB_KINDS[kind].work, Progress(job, listener))
        except BaseException as error:
            if is_lock_lost() and not is_inside_a_job():
                raise OperationalError("the connection was lost") from error
            give_up(job, error)
            raise
        _finish(job, Job.State.DONE)
    return job


def give_up(job: Job, error: BaseException | None) -> None:
    """No error means that the job's process died."""
    if isinstance(error, Cancelled | Paused | KeyboardInterrupt):
        _finish(job, Job.State.CANCELLED)
        return
    job.error = type(error).__name__ if error else "ProcessDied"
    _finish(job, Job.State.FAILED)
    if (kind := JOB_KINDS.get(job.kind)) and kind.on_failure:
        unexpected = f"It stopped unexpectedly ({job.error}). What it had finished is kept."
        kind.on_failure(job, str(error) if isinstance(error, LorewellError) else unexpected)


def _work_through_pauses(job: Job, work: Work, progress: Progress) -> None:
    if is_inside_a_job():
        # The outer one stands still for both, or it would hold the redaction up for ever.
        return work(job, progress)
    while True:
        with suppress(Paused), pausable(job):
            return work(job, progress)
        job.refresh_from_db()
        progress.report("Waiting for a redaction")
        wait_until_resumed()


def _wake_after(job: Job) -> None:
    if (kind := JOB_KINDS.get(job.kind)) and kind.pauses_others:
        trigger_every_lane()
    else:
        trigger_next(job.lane)


def _attempt_in_worker(job: Job) -> None:
    kind = JOB_KINDS.get(job.kind)
    if kind is None:
        give_up(job, LookupError())
        return
    if job.attempts >= kind.most_attempts:
        give_up(job, None)
        return
    _start(job)
    try:
        kind.work(job, Progress(job))
    except Paused:
        job.attempts -= 1
        _put_back(job)
        raise
    except Unavailable as error:
        logger.warning("Job %s could not use the file store.", job.pk)
        if _try_again(job, kind, error):
            trigger(job, after=_WAITS_FOR_THE_STORE[job.attempts > 1])
    except LorewellError as error:
        give_up(job, error)
    except Exception as error:
        stop_if_lock_lost()
        logger.exception("Job %s raised %s", job.pk, type(error).__name__)
        _try_again(job, kind, error)
    else:
        _finish(job, Job.State.DONE)


def _try_again(job: Job, kind: JobKind, error: Exception) -> bool:
    if job.attempts >= kind.most_attempts:
        give_up(job, error)
        return False
    job.error = type(error).__name__
    _put_back(job)
    return True


def _put_back(job: Job) -> None:
    stop_if_lock_lost()
    job.state = Job.State.QUEUED
    job.save(update_fields=["state", "attempts", "error"])


def _start(job: Job) -> None:
    # Committed before the work, since a killed worker could not count its own attempt.
    job.attempts += 1
    job.error = ""
    job.state, job.started_at, job.finished_at = Job.State.RUNNING, timezone.now(), None
    # A request to cancel may have come since the row was read.
    started = ["attempts", "error", "state", "started_at", "finished_at"]
    job.save(update_fields=None if job.in_foreground else started)
    logger.info("Job started", extra={"attempt": job.attempts})


def _finish(job: Job, state: Job.State) -> None:
    stop_if_lock_lost()
    job.state, job.finished_at = state, timezone.now()
    job.save()
    logger.info("Job ended", extra={"state": state})
