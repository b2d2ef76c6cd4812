"""A process that `serve` keeps alive, with everything that it starts in turn."""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from config.serving.orphans import descendants
from kb.children import module_command, module_environment

_GRACE_SECONDS = 3
_SECONDS_BETWEEN_STARTS = 5


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        environment: dict[str, str],
        descriptors: Sequence[int] = (),
    ) -> None:
        self.name = name
        self._command = module_command(*command)
        self._environment = module_environment(**environment)
        self._descriptors = descriptors
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = 0.0

    def start(self) -> None:
        self._started_at = time.monotonic()
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            # The lifeline: see config.serving.lifeline.
            stdin=subprocess.PIPE,
            pass_fds=self._descriptors,
            start_new_session=True,
        )

    def has_died(self) -> bool:
        return self._process is not None and self._process.poll() is not None

    def is_due_to_restart(self) -> bool:
        return self.has_died() and time.monotonic() - self._started_at > _SECONDS_BETWEEN_STARTS

    def stop(self) -> None:
        """Does not wait for a running job: its transaction rolls back, and it is queued again."""
        process, self._process = self._process, None
        if process is None:
            return
        family = descendants(process.pid) if process.poll() is None else []
        _signal_group(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)
        _signal_group(process.pid, signal.SIGKILL)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        process.communicate()
        psutil.wait_procs(family, timeout=_GRACE_SECONDS)


def _signal_group(leader: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)
