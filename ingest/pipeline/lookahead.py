"""A second process parses the pages to come while the import stores those before them.

It only saves time: whatever it does not deliver, the import works out itself. Run as a module, this
is that process. Worker processes may not have multiprocessing's children, so it is a plain one.
"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from kb.analysis import Analysis, analyse
from kb.children import module_command, module_environment
from kb.search.postings import PageText

# Less text than this is parsed before a process could start.
LEAST_CHARACTERS = 300_000
# How far ahead it runs, where the system lets a pipe be this large.
_PIPE_BYTES = 2**20


@contextmanager
def analysed_ahead(texts: Iterable[PageText]) -> Iterator[Iterator[Analysis]]:
    """Gives an analysis of each text in turn, but may stop early."""
    with tempfile.TemporaryFile() as file:
        characters = 0
        for text in texts:
            characters += len(text.body)
            pickle.dump(text, file)
        file.seek(0)
        process = _start(file) if characters >= LEAST_CHARACTERS else None
    if process is None or process.stdout is None:
        yield iter(())
        return
    with process:
        try:
            yield _values_in(process.stdout)
        finally:
            process.kill()


def _start(texts: IO[bytes]) -> subprocess.Popen[bytes] | None:
    with suppress(OSError):
        return subprocess.Popen(
            module_command(__name__),
            env=module_environment(),
            stdin=texts,
            # If the import is killed, the next write to this fails and ends the process.
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=_PIPE_BYTES,
        )
    return None


def _values_in(stream: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


def main() -> None:
    for text in _values_in(sys.stdin.buffer):
        sys.stdout.buffer.write(pickle.dumps(analyse(text)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
