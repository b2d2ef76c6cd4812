import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path, PureWindowsPath

from ingest.origins import limits
from ingest.origins.archives import contents_of, holds_only_archives, unpack, with_archives_opened
from ingest.origins.clones import open_url
from ingest.origins.expansion import Expansion
from ingest.origins.folders import file_entry, list_folder
from ingest.origins.git_urls import is_git_url, repository_name
from ingest.origins.origin import Entry, Origin
from ingest.origins.repositories import is_bare_repository, open_head, read_working_tree
from ingest.origins.selection import build_origin, printable
from kb.errors import InvalidInput


@contextmanager
def open_origin(location: str, *, name: str | None = None) -> Iterator[Origin]:
    """Open a folder, an archive, one file or a git repository. `name` is an upload's file name."""
    if not location.strip() or "\0" in location:
        raise InvalidInput("Give a folder, an archive, a file or a URL.")
    with ExitStack() as stack:
        try:
            origin = _open(location, name, stack)
        except OSError as error:
            raise InvalidInput(f"The source cannot be read: {error.strerror}.") from None
        yield origin


def _open(location: str, name: str | None, stack: ExitStack) -> Origin:
    given = Path(os.path.expanduser(location))  # noqa: PTH111 - Path's raises for an unknown user.
    if is_git_url(location.strip()) and not os.path.lexists(given):
        return stack.enter_context(open_url(location.strip()))
    path = Path(os.path.realpath(given))
    if path.is_dir():
        return _open_folder(path, stack)
    if not path.is_file():
        # What precedes an "@" in a mistyped URL may be a password.
        shown = printable(location.rpartition("@")[2] if ":" in location else location)
        raise InvalidInput(f"There is no file or folder at {shown}.")
    return _open_file(path, printable(PureWindowsPath(name).name if name else given.name), stack)


def _open_folder(folder: Path, stack: ExitStack) -> Origin:
    name, locator = folder.name, str(folder)
    if is_bare_repository(folder):
        return stack.enter_context(
            open_head(folder, name=repository_name(locator), locator=locator)
        )
    if working_tree := read_working_tree(folder, name, stack):
        return working_tree
    listing = list(islice(list_folder(folder), limits.MAX_FILES + 1))
    if holds_only_archives(listing):
        size = sum(item.size for item in listing if isinstance(item, Entry))
        listing = with_archives_opened(listing, name, Expansion(stack, name, size), depth=0)
    return build_origin(listing, kind="folder", name=name, locator=locator)


def _open_file(file: Path, name: str, stack: ExitStack) -> Origin:
    entry = file_entry(file, name)
    if not entry.size:
        raise InvalidInput(f"The file {name} is empty.")
    expansion = Expansion(stack, name, entry.size)
    if packed := unpack(stack.enter_context(file.open("rb")), name, expansion):
        listing = contents_of(packed, expansion)
        return build_origin(listing, kind=packed.kind, name=packed.name, locator=str(file))
    if name.lower().endswith(".zip"):
        raise InvalidInput(f"The file {name} is not a zip archive, whatever its name says.")
    return build_origin([entry], kind="file", name=name, locator=str(file))
