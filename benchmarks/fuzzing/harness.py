"""Runs one input, and keeps the smallest that shows each fault."""

import logging
import os
import re
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

CHECKOUT = Path(__file__).resolve().parents[2]
MOST_SECONDS = 5
OWN_FOLDERS = tuple(
    str(CHECKOUT / name) for name in ("dreaming", "ingest", "kb", "lorewell_client")
)


class TooSlow(BaseException):
    """Not an Exception, which a reader would take for one bad file."""


def start_django(home: Path) -> None:
    """On a home of its own, with no model, and unable to reach another machine."""
    for name in [name for name in os.environ if name.startswith(("LOREWELL_", "DATABASE_URL"))]:
        if name not in ("LOREWELL_CACHE", "LOREWELL_CONDA_CHANNEL"):
            del os.environ[name]
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "LOREWELL_HOME": str(home),
        "LOREWELL_EMBEDDINGS": "off",
        "LOREWELL_FSYNC": "off",
        "LOREWELL_REQUESTS_PER_MINUTE": "0",
    }
    django.setup()


def forbid_the_network() -> None:
    def refuse(event: str, _: object) -> None:
        if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
            raise RuntimeError("An input made the code reach for the network.")

    sys.addaudithook(refuse)


class Faults(logging.Handler):
    """Also hears of the crashes that the code survives, since it logs them."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder, self.input = folder / "faults", ""
        logging.getLogger().handlers = [self]

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else sys.exception()
        if error and record.name.startswith(("django.request", "dreaming", "ingest", "kb")):
            self.keep(error)

    def keep(self, error: BaseException) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        place = next(
            (one for one in reversed(frames) if one.filename.startswith(OWN_FOLDERS)), frames[-1]
        )
        name = f"{type(error).__name__}-{Path(place.filename).stem}-{place.name}"
        path = self.folder / re.sub(r"[^\w-]", "", name)
        content = self.input.encode(errors="replace")
        if not path.exists() or len(content) < path.stat().st_size:
            path.write_bytes(content)
            report = "".join(traceback.format_exception(error, limit=-25))
            path.with_suffix(".txt").write_text(report, errors="replace")


class Harness:
    def __init__(self, name: str, folder: Path) -> None:
        from benchmarks.fuzzing import parsers

        self._parse, self._clear_errors = getattr(parsers, name), parsers.CLEAR_ERRORS
        self.faults = Faults(folder)
        forbid_the_network()

    def run(self, text: str, most_seconds: float = MOST_SECONDS) -> float:
        """The processor time that it took."""
        self.faults.input, started = text, time.process_time()
        try:
            with stopped_after(most_seconds):
                self._parse(text)
        except self._clear_errors:
            pass
        except (Exception, TooSlow) as error:
            self.faults.keep(error)
        return time.process_time() - started

    def retry_faults(self) -> None:
        """What has been fixed since the last run goes."""
        kept = [path for path in self.faults.folder.iterdir() if path.suffix != ".txt"]
        texts = [as_text(path.read_bytes()) for path in kept]
        for path in list(self.faults.folder.iterdir()):
            path.unlink()
        for text in texts:
            self.run(text)


def as_text(data: bytes) -> str:
    """As a parser gets it: decoded, with LF line ends and no NUL."""
    return data.decode(errors="replace").replace("\r", "\n").replace("\0", "")


@contextmanager
def stopped_after(processor_seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGPROF, _stop)
    signal.setitimer(signal.ITIMER_PROF, processor_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _stop(*_: object) -> None:
    raise TooSlow
