"""Ends a child of `serve` when `serve` ends, even by kill -9.

The child's standard input is a pipe that only `serve` holds open, so the kernel closes it then.
"""

import os
import signal
import threading
from contextlib import suppress

import psutil

from config.serving.orphans import descendants


def end_with_parent() -> None:
    lifeline = os.dup(0)
    # A program that a job runs would otherwise wait on the pipe for input.
    with open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        threading.Thread(target=_end_group_on_close, args=[lifeline], daemon=True).start()

    watch()
    # Every worker watches for itself, in case the process that forked it is killed too.
    os.register_at_fork(after_in_child=watch)


def _end_group_on_close(lifeline: int) -> None:
    os.read(lifeline, 1)
    group = os.getpgrp()
    for process in descendants(group):
        with suppress(psutil.Error, OSError):
            if os.getpgid(process.pid) != group:
                process.kill()
    os.killpg(group, signal.SIGKILL)
