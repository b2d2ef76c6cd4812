"""Temporary folders for what has not been scrubbed yet. They must not outlive a killed process."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "lorewell-import-"


@contextmanager
def scratch_folder() -> Iterator[str]:
    remove_abandoned_folders()
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as folder, _locked(folder, fcntl.LOCK_SH):
        yield folder


def remove_abandoned_folders() -> None:
    """A lock ends with its process, however that ends."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            # An empty one may be so new that its process has yet to lock it.
            if folder.lstat().st_uid == os.geteuid() and any(folder.iterdir()):
                with _locked(str(folder), fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder)


@contextmanager
def _locked(folder: str, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
