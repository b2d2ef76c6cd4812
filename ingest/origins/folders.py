"""Files on disk."""

import os
import stat
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from ingest.decoding import decode_mixed
from ingest.documents import Skipped
from ingest.origins import exclusions, limits
from ingest.origins.expansion import guarded
from ingest.origins.links import LEAVES_SOURCE, NOT_A_FILE
from ingest.origins.origin import Entry, streamed_entry
from ingest.origins.selection import HIDDEN_FOLDER
from kb.errors import InvalidInput


def list_folder(root: Path, ignored: Container[Path] = ()) -> Iterator[Entry | Skipped]:
    """`root` is a resolved path. Links to folders are not followed, so there are no cycles."""
    for child in sorted(root.iterdir()):
        yield from _list(child, root, ignored)


def file_entry(file: Path, path: str, *, link_to: str = "") -> Entry:
    return streamed_entry(path, file.stat().st_size, partial(_open, file), link_to)


def _list(item: Path, root: Path, ignored: Container[Path]) -> Iterator[Entry | Skipped]:
    if item in ignored:
        return
    path = _relative(item, root)
    try:
        mode = item.lstat().st_mode
        if stat.S_ISREG(mode):
            yield file_entry(item, path)
        elif exclusions.is_tool_folder(path):
            if stat.S_ISDIR(mode):
                signs = (sign for sign in exclusions.SIGNS if sign.startswith(f"{item.name}/"))
                for file in filter(Path.is_file, (item.parent / sign for sign in signs)):
                    yield from _list(file, root, ignored)
        elif stat.S_ISLNK(mode):
            yield _link(item, root)
        elif stat.S_ISDIR(mode):
            yield from _list_subfolder(item, root, ignored)
        else:
            yield Skipped(path, "Not a regular file.")
    except OSError as error:
        yield Skipped(path, f"It cannot be read: {error.strerror}.")


def _list_subfolder(
    folder: Path, root: Path, ignored: Container[Path]
) -> Iterator[Entry | Skipped]:
    path = _relative(folder, root)
    if any((folder / marker).is_file() for marker in exclusions.ENVIRONMENT_MARKERS):
        return
    if exclusions.is_hidden_folder(path):
        yield Skipped(path, HIDDEN_FOLDER)
    elif path.count("/") >= limits.MAX_DEPTH:
        yield Skipped(path, f"The path is more than {limits.MAX_DEPTH} folders deep.")
    else:
        for child in sorted(folder.iterdir()):
            yield from _list(child, root, ignored)


def _link(link: Path, root: Path) -> Entry | Skipped:
    path = _relative(link, root)
    target = Path(os.path.realpath(link))
    if not target.is_relative_to(root):
        return Skipped(path, LEAVES_SOURCE)
    if not target.is_file():
        return Skipped(path, NOT_A_FILE)
    return file_entry(target, path, link_to=_relative(target, root))


def _relative(item: Path, root: Path) -> str:
    return decode_mixed(os.fsencode(item.relative_to(root).as_posix()))


def _open(file: Path) -> IO[bytes]:
    # The file may have become a link or a pipe since it was listed.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        return guarded(os.fdopen(os.open(file, flags), "rb"), "The file cannot be read.")
    except OSError as error:
        raise InvalidInput(f"The file cannot be read: {error.strerror}.") from error
