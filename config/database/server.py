"""Starts and stops the managed server. Callers hold the control lock.

Whether the server is alive is read from a lock that its processes inherit, never from
postmaster.pid: after a crash that id may be a zombie's or a stranger's, and in a copied home it
is the original's.
"""

import signal
import socket
import subprocess
from contextlib import suppress

import psutil

from config.database.creation import create_data_folder, sync_options
from config.database.launch import give_to_spare_user, is_root, launch
from config.database.layout import MAJOR_VERSION, PORT, SOCKET_NAME, Layout
from config.database.programs import programs_folder
from config.database.server_log import failure, fresh_log
from config.database.socket_link import make_socket_link, remove_socket_link
from config.errors import StartupError
from config.locks import exclusive_lock, is_locked
from config.processes import wait_until

_RECOVERY_SECONDS = 600
_SHUTDOWN_SECONDS = 60
_SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    # Statements and error details quote page text, and redaction cannot reach a log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
    # A killed worker's query would otherwise run on, holding its job's lock.
    "client_connection_check_interval": "2s",
    # Compiling costs more than the short queries here take to run.
    "jit": "off",
}


class Server:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._child: subprocess.Popen[bytes] | None = None

    def ensure_running(self) -> None:
        make_socket_link(self.layout)
        if not wait_until(self._is_ready_or_gone, seconds=_RECOVERY_SECONDS):
            raise failure(self.layout, "is running but does not answer")
        if self._is_gone():
            self._start()

    def stop(self) -> None:
        for number in (signal.SIGINT, signal.SIGQUIT):
            self._signal_postmaster(number)
            if wait_until(self._is_gone_once_swept, seconds=_SHUTDOWN_SECONDS):
                break
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(timeout=1)
        remove_socket_link(self.layout)

    def is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(str(self.layout.socket_folder / SOCKET_NAME))
            except OSError as error:
                return isinstance(error, BlockingIOError)
        return True

    def _start(self) -> None:
        programs_folder()
        with exclusive_lock(self.layout.server_lock) as lock:
            if not self.layout.data.exists():
                create_data_folder(self.layout, lock)
            self._prepare_data_folder()
            with fresh_log(self.layout) as log:
                self._child = launch(
                    "postgres", *self._options(), data=self.layout.data, output=log, lock=lock
                )
        wait_until(lambda: self._is_ready() or self._is_gone(), seconds=_RECOVERY_SECONDS)
        if not self._is_ready():
            raise failure(self.layout, "did not start")

    def _options(self) -> list[str]:
        settings = {**_SETTINGS, "cluster_name": self.layout.label}
        return [*(f"--{name}={value}" for name, value in settings.items()), *sync_options()]

    def _prepare_data_folder(self) -> None:
        data = self.layout.data
        version_file = data / "PG_VERSION"
        version = version_file.read_text().strip() if version_file.exists() else "unknown"
        if version != str(MAJOR_VERSION):
            raise StartupError(
                f"{data} is not a PostgreSQL {MAJOR_VERSION} data folder (its version is "
                f"{version}). Restore it from a backup, or set LOREWELL_HOME to another folder."
            )
        for stale in ("postmaster.pid", SOCKET_NAME, f"{SOCKET_NAME}.lock"):
            (data / stale).unlink(missing_ok=True)
        # A copy of a home has the copier as its owner, and often looser permissions.
        data.chmod(0o700)
        if is_root() and data.stat().st_uid == 0:
            give_to_spare_user(data)

    def _is_gone(self) -> bool:
        if self._child:
            self._child.poll()
        return not is_locked(self.layout.server_lock)

    def _is_ready(self) -> bool:
        return self._pid_file()[7:8] == ["ready"] and self.is_listening()

    def _is_ready_or_gone(self) -> bool:
        return self._is_ready() or self._is_gone_once_swept()

    def _is_gone_once_swept(self) -> bool:
        """A backend that was busy when its postmaster was killed runs on, and blocks a restart."""
        if self._is_gone():
            return True
        if self._pid_file() and self._postmaster() is None:
            for process in psutil.process_iter():
                if _title(process).startswith(f"postgres: {self.layout.label}: "):
                    _send(process, signal.SIGKILL)
        return False

    def _signal_postmaster(self, number: signal.Signals) -> None:
        # A server that was launched a moment ago has not written its id yet.
        wait_until(lambda: self._is_gone() or bool(self._pid_file()), seconds=5)
        if postmaster := self._postmaster():
            _send(postmaster, number)

    def _postmaster(self) -> psutil.Process | None:
        try:
            process = psutil.Process(int(self._pid_file()[0]))
        except (IndexError, ValueError, psutil.Error):
            return None
        return process if f"--cluster_name={self.layout.label}" in _title(process) else None

    def _pid_file(self) -> list[str]:
        try:
            text = (self.layout.data / "postmaster.pid").read_text(errors="replace")
        except FileNotFoundError:
            return []
        return [line.strip() for line in text.splitlines()]


def _title(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


def _send(process: psutil.Process, number: signal.Signals) -> None:
    with suppress(psutil.NoSuchProcess):
        process.send_signal(number)
