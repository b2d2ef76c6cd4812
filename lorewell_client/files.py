"""The client's private folder, and writing a file so that no reader sees half of it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lorewell_client.errors import ClientError

# Agents start MCP servers with few variables, so this depends on HOME alone.
PRIVATE_FOLDER = "~/.config/lorewell-agent"


def private_folder() -> Path:
    return Path(PRIVATE_FOLDER).expanduser()


def write_private(name: str, content: bytes, mode: int = 0o600) -> None:
    replace_file(_prepared_folder() / name, content, mode)


@contextmanager
def exclusive() -> Iterator[None]:
    """So that two commands at once, in two repositories, do not lose each other's changes."""
    if os.name == "nt":
        raise ClientError("The hooks need a POSIX shell. On Windows, run this inside WSL.")
    import fcntl

    descriptor = os.open(_prepared_folder(), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _prepared_folder() -> Path:
    folder = private_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Some people keep their home, or its .config, in git.
    if not (folder / ".gitignore").exists():
        replace_file(folder / ".gitignore", b"*\n")
    return folder


def replace_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """Without `mode`, a file that exists keeps its permissions."""
    if mode is None and path.exists():
        mode = path.stat().st_mode & 0o777
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.touch(0o666 if mode is None else mode, exist_ok=False)
        draft.write_bytes(content)
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
