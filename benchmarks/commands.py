"""Running, timing and serving the programs that the benchmarks measure."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
LOREWELL = [sys.executable, CHECKOUT / "manage.py"]
_DOWNLOAD_SETTINGS = ("LOREWELL_CACHE", "LOREWELL_CONDA_CHANNEL")


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output: dict[str, Any]


def site_environment(home: Path) -> dict[str, str]:
    """The default settings, whatever the caller's own site has."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name in _DOWNLOAD_SETTINGS or not name.startswith("LOREWELL_")
    }
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    return inherited | {"LOREWELL_HOME": str(home), "DATABASE_URL": ""}


def run(*command: object, **options: Any) -> str:
    arguments = [str(part) for part in command]
    return subprocess.run(
        arguments, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def measure(*command: object, **options: Any) -> Measured:
    """A command that prints JSON. Its memory is the peak of its largest process."""
    start = time.perf_counter()
    arguments = [str(part) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(arguments)} failed.")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Measured(time.perf_counter() - start, kilobytes / 1024, json.loads(output))


@contextmanager
def serving(*command: object, **options: Any) -> Iterator[tuple[int, subprocess.Popen]]:
    """Gives its port on loopback, which stands for the word PORT in the command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [str(part).replace("PORT", str(port)) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, **options) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    raise SystemExit(f"{' '.join(arguments)} did not start.")
                time.sleep(0.2)
            yield port, server
        finally:
            server.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
