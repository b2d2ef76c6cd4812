import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from kb.errors import LorewellError
from kb.jobs.holding import stop_if_lock_lost
from kb.jobs.pausing import stop_if_paused
from kb.models import Job

T = TypeVar("T")
Listener = Callable[[str, int, int], None]
_SECONDS_BETWEEN_REPORTS = 0.3


class Cancelled(LorewellError):
    def __init__(self) -> None:
        super().__init__("It was cancelled. What it had finished is kept.")


class Progress:
    """Tells the job's row, and a terminal if there is one, how far the work has come."""

    def __init__(self, job: Job, listener: Listener | None = None) -> None:
        self._job = job
        self._listener = listener
        self._reported_at = 0.0

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """`stage` is wording from the code, never a title or a path. May raise Cancelled."""
        job, now = self._job, time.monotonic()
        is_milestone = stage != job.stage or done == total
        if not is_milestone and now - self._reported_at < _SECONDS_BETWEEN_REPORTS:
            return
        job.stage, job.done, job.total, self._reported_at = stage, done, total, now
        stop_if_lock_lost()
        carrying_on = Job.objects.filter(pk=job.pk, is_cancelling=False)
        if not carrying_on.update(stage=stage, done=done, total=total):
            raise Cancelled
        stop_if_paused()
        if self._listener:
            self._listener(stage, done, total)

    def in_batches(self, stage: str, items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
        for done in range(0, len(items), size):
            self.report(stage, done, len(items))
            yield items[done : done + size]
        if items:
            self.report(stage, len(items), len(items))

    def over(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(stage, done, len(items))
            yield item
        if items:
            self.report(stage, len(items), len(items))
