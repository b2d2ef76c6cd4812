import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path, PureWindowsPath

from ingest.origins.archives import is_archive, open_archive
from ingest.origins.clones import open_url
from ingest.origins.folders import file_entry, list_folder
from ingest.origins.git_urls import is_git_url, repository_name
from ingest.origins.origin import Origin
from ingest.origins.repositories import is_bare_repository, open_head, read_working_tree
from ingest.origins.selection import build_origin, printable
from ingest.readers.file_types import is_readable
from kb.errors import InvalidInput


@contextmanager
def open_origin(location: str, *, name: str | None = None) -> Iterator[Origin]:
    """Open a folder, zip, Markdown file or git repository. `name` is an upload's file name."""
    if not location.strip() or "\0" in location:
        raise InvalidInput("Give a folder, a zip archive, a Markdown file or a git URL.")
    with ExitStack() as stack:
        try:
            origin = stack.enter_context(_open(location, name))
        except OSError as error:
            raise InvalidInput(f"The source cannot be read: {error.strerror}.") from None
        yield origin


def _open(location: str, name: str | None) -> AbstractContextManager[Origin]:
    given = Path(os.path.expanduser(location))  # noqa: PTH111 - Path's raises for an unknown user.
    if is_git_url(location.strip()) and not os.path.lexists(given):
        return open_url(location.strip())
    path = Path(os.path.realpath(given))
    if path.is_dir():
        return _open_folder(path)
    if not path.is_file():
        # What precedes an "@" in a mistyped URL may be a password.
        shown = printable(location.rpartition("@")[2] if ":" in location else location)
        raise InvalidInput(f"There is no file or folder at {shown}.")
    return _open_file(path, printable(PureWindowsPath(name).name if name else given.name))


def _open_folder(folder: Path) -> AbstractContextManager[Origin]:
    if is_bare_repository(folder):
        return open_head(folder, name=repository_name(str(folder)), locator=str(folder))
    return nullcontext(
        read_working_tree(folder, folder.name)
        or build_origin(list_folder(folder), kind="folder", name=folder.name, locator=str(folder))
    )


def _open_file(file: Path, name: str) -> AbstractContextManager[Origin]:
    if is_archive(file):
        return open_archive(file, name)
    if not file.stat().st_size:
        raise InvalidInput(f"The file {name} is empty.")
    if not is_readable(name):
        raise InvalidInput(f"The file {name} is neither a zip archive nor Markdown.")
    entry = file_entry(file, name)
    return nullcontext(build_origin([entry], kind="file", name=name, locator=str(file)))
