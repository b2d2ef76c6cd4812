"""File locks. The kernel releases them when their holders die, so none can go stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


def exclusive_lock(path: Path) -> AbstractContextManager[int]:
    """Gives the descriptor. A child process that inherits it keeps the lock held."""
    return _lock(path, fcntl.LOCK_EX)


def shared_lock(path: Path) -> AbstractContextManager[int]:
    return _lock(path, fcntl.LOCK_SH)


def is_locked(path: Path) -> bool:
    try:
        with _lock(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True


@contextmanager
def _lock(path: Path, operation: int) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, operation)
        yield descriptor
    finally:
        os.close(descriptor)
