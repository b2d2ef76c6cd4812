"""Running git so that a repository's own settings cannot start a program or ask a question."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ingest.origins import limits
from kb.errors import InvalidInput

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    f"core.excludesFile={os.devnull}",
    "core.fsmonitor=false",
    "core.untrackedCache=false",
    "credential.interactive=false",
    "gc.auto=0",
    "maintenance.auto=false",
)
# Other GIT_ variables, such as those that a hook inherits, would point at another repository.
_INHERITED = ("GIT_SSH", "GIT_SSL_", "GIT_PROXY_SSL_", "GIT_CONFIG_", "GIT_EXEC_PATH")
_POLL_SECONDS = 1


class GitFailed(InvalidInput):
    """Git ran and gave up. The message is its own reason."""


@contextmanager
def start_git(
    arguments: Sequence[str],
    *,
    cwd: Path,
    protocols: Sequence[str] = (),
    environment: Mapping[str, str] = os.environ,
) -> Iterator[subprocess.Popen[bytes]]:
    """With no `protocols`, git cannot fetch, as it would for a partial clone's missing file."""
    try:
        process = subprocess.Popen(
            ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments],
            cwd=cwd,
            env=_environment(environment, protocols),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Leaves ssh no terminal to prompt on, and lets one signal stop git's children too.
            start_new_session=True,
        )
    except FileNotFoundError as error:
        raise InvalidInput("Importing a git repository needs git; install it.") from error
    with process:
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def run_git(
    arguments: Sequence[str],
    *,
    cwd: Path,
    protocols: Sequence[str] = (),
    environment: Mapping[str, str] = os.environ,
    check_progress: Callable[[], None] = lambda: None,
) -> bytes:
    deadline = time.monotonic() + limits.GIT_SECONDS
    with start_git(arguments, cwd=cwd, protocols=protocols, environment=environment) as process:
        while (left := deadline - time.monotonic()) > 0:
            try:
                output, errors = process.communicate(timeout=min(left, _POLL_SECONDS))
            except subprocess.TimeoutExpired:
                check_progress()
                continue
            if process.returncode:
                raise GitFailed(_reason(errors))
            return output
    raise GitFailed(f"git did not finish in {limits.GIT_SECONDS} seconds")


def _environment(given: Mapping[str, str], protocols: Sequence[str]) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in given.items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    return inherited | {
        "GIT_ALLOW_PROTOCOL": ":".join(protocols) or "none",
        "GIT_ASKPASS": "",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_TERMINAL_PROMPT": "0",
        "SSH_ASKPASS_REQUIRE": "never",
        "LC_ALL": "C",
    }


def _reason(errors: bytes) -> str:
    lines = [line.strip() for line in errors.decode(errors="replace").splitlines()]
    causes = [line for line in lines if line and not line.lower().startswith(("warning", "hint"))]
    return causes[0].removeprefix("fatal: ").rstrip(".") if causes else "git gave no reason"
