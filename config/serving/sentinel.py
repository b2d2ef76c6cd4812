"""django-q2's sentinel, without the `qcluster` wrapper that waits for running jobs on a signal."""

import os
import signal
import uuid
from multiprocessing import Event
from typing import Any

from django_q.cluster import Sentinel


class _Sentinel(Sentinel):  # type: ignore[misc]
    def reincarnate(self, process: Any) -> None:
        # A process killed between tasks dies holding the lock of a queue in memory, and its
        # replacement would wait for that lock for ever. `serve` starts a whole new cluster.
        was_killed = process.exitcode is not None and process.exitcode < 0
        was_in_a_task = process in self.pool and process.timer.value >= 0
        if was_killed and not was_in_a_task:
            os.killpg(os.getpgrp(), signal.SIGKILL)
        super().reincarnate(process)


def guard_cluster() -> None:
    _Sentinel(stop_event=Event(), start_event=Event(), cluster_id=uuid.uuid4())
