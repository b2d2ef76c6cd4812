"""The folder that is compiled into. Nothing outside it is read or written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.compiling.paths import FOLDER
from kb.errors import InvalidInput

LARGEST_HAND_WRITTEN = 2_000_000


class Checkout:
    def __init__(self, folder: str) -> None:
        if not folder.strip():
            raise InvalidInput("The output folder has no name; use . for the current one.")
        self.root = Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111
        with _reporting("open", folder):
            if self.root.exists() and not self.root.is_dir():
                raise InvalidInput(f"{folder} is a file, not a folder.")

    def read(self, path: str) -> bytes | None:
        with _reporting("read", path):
            file = self._locate(path)
            return file.read_bytes() if file.exists() else None

    def read_hand_written(self, path: str) -> bytes:
        with _reporting("read", path):
            file = self._locate(path)
            if file.exists() and file.stat().st_size > LARGEST_HAND_WRITTEN:
                raise InvalidInput(f"{path} is over the limit of {LARGEST_HAND_WRITTEN:,} bytes.")
        return self.read(path) or b""

    def write(self, path: str, content: bytes) -> None:
        """A reader sees the old file or the new one, and the file keeps its permissions."""
        with _reporting("write", path):
            file = self._locate(path)
            file.parent.mkdir(parents=True, exist_ok=True)
            temporary = file.with_name(f".lorewell-{secrets.token_hex(8)}.tmp")
            try:
                with temporary.open("xb") as stream:
                    stream.write(content)
                    # Only a hand-written file cannot be made again after a power cut.
                    if not is_generated(path):
                        stream.flush()
                        os.fsync(stream.fileno())
                if file.exists():
                    shutil.copymode(file, temporary)
                temporary.replace(file)
            finally:
                temporary.unlink(missing_ok=True)

    def remove(self, path: str) -> None:
        with _reporting("remove", path):
            file = self._locate(path)
            file.unlink(missing_ok=True)
        with suppress(OSError):
            file.parent.rmdir()

    def _locate(self, path: str) -> Path:
        """AGENTS.md may be a link, as it often is to CLAUDE.md. A generated file may not."""
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root):
            raise InvalidInput(f"{path} is behind a symbolic link that leaves {self.root}.")
        is_off_limits = {".git", FOLDER} & set(file.relative_to(self.root).parts)
        if file != self.root / path and (is_generated(path) or is_off_limits):
            raise InvalidInput(f"{path} is behind a symbolic link to {file}; remove the link.")
        if os.path.lexists(file) and not file.is_file():
            raise InvalidInput(f"{path} is in the way: it is not an ordinary file.")
        if any(folder.is_file() for folder in file.parents[:2]):
            raise InvalidInput(f"{path} cannot be written: a file has the name of its folder.")
        return file


def is_generated(path: str) -> bool:
    """Wholly Lorewell's, unlike a file that has a block in it."""
    return path.startswith(f"{FOLDER}/")


@contextmanager
def _reporting(doing: str, path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"Could not {doing} {path}: {error.strerror or error}.") from None
