"""Git repositories on this machine.

Every command names the repository with --git-dir, which also works when another user owns it.
"""

import os
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path

from ingest.decoding import decode_mixed
from ingest.documents import Skipped
from ingest.origins import limits
from ingest.origins.commits import Commits
from ingest.origins.folders import list_folder
from ingest.origins.git_commands import GitFailed, run_git, start_git
from ingest.origins.links import resolve_links
from ingest.origins.origin import Entry, Origin
from ingest.origins.selection import build_origin
from kb.errors import InvalidInput

_LINK_MODE = b"120000"


def is_bare_repository(folder: Path) -> bool:
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir()


def read_working_tree(folder: Path, name: str, stack: ExitStack) -> Origin | None:
    """None if no repository holds this folder, or the one around it ignores all of it."""
    top = next((path for path in (folder, *folder.parents) if _has_repository(path)), None)
    if top is None:
        return None
    repository = [f"--git-dir={top / '.git'}", f"--work-tree={top}"]
    if folder != top and _succeeds([*repository, "check-ignore", "--no-index", "."], folder):
        return None
    others = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    try:
        listing = run_git([*repository, *others], cwd=folder)
    except GitFailed as error:
        raise InvalidInput(f"The repository at {top} cannot be read: {error}.") from error
    ignored = {folder / os.fsdecode(path) for path in listing.split(b"\0") if path}
    git_dir = top / ".git"
    commit, below = _head(git_dir), "".join(f"{part}/" for part in folder.relative_to(top).parts)
    blobs = cache(lambda: stack.enter_context(_start_blobs(git_dir)))
    return build_origin(
        list_folder(folder, ignored),
        kind="git",
        name=name,
        locator=str(folder),
        commit=commit,
        versions=Commits(git_dir, commit, lambda blob: _read_blob(blobs(), blob), below).of,
    )


@contextmanager
def open_head(git_dir: Path, *, name: str, locator: str) -> Iterator[Origin]:
    """The committed files. With no checkout there are no filters, hooks or submodules."""
    commit = _head(git_dir)
    if not commit:
        raise InvalidInput(f"The repository {locator} has no commit on its default branch.")
    repository = f"--git-dir={git_dir}"
    try:
        tree = run_git([repository, "ls-tree", "-rlz", "--full-tree", commit], cwd=git_dir.parent)
    except GitFailed as error:
        raise InvalidInput(f"The repository {locator} cannot be read: {error}.") from error
    with _start_blobs(git_dir) as blobs:
        listing = _list_tree(tree, blobs)
        yield build_origin(
            listing,
            kind="git",
            name=name,
            locator=locator,
            commit=commit,
            versions=Commits(git_dir, commit, partial(_read_blob, blobs)).of,
        )


def _start_blobs(git_dir: Path) -> AbstractContextManager[subprocess.Popen[bytes]]:
    return start_git([f"--git-dir={git_dir}", "cat-file", "--batch"], cwd=git_dir.parent)


def _has_repository(folder: Path) -> bool:
    git_dir = folder / ".git"
    return os.access(git_dir, os.R_OK) and _succeeds([f"--git-dir={git_dir}", "rev-parse"], folder)


def _succeeds(arguments: list[str], cwd: Path) -> bool:
    try:
        run_git(arguments, cwd=cwd)
    except GitFailed:
        return False
    return True


def _head(git_dir: Path) -> str:
    arguments = [f"--git-dir={git_dir}", "rev-parse", "--verify", "HEAD^{commit}"]
    try:
        return run_git(arguments, cwd=git_dir.parent).decode().strip()
    except GitFailed:
        return ""


def _list_tree(tree: bytes, blobs: subprocess.Popen[bytes]) -> Iterator[Entry | Skipped]:
    files: list[Entry] = []
    links: list[Entry] = []
    for row in filter(None, tree.split(b"\0")):
        details, _, raw_path = row.partition(b"\t")
        mode, kind, object_id, size = details.split()
        path = decode_mixed(raw_path)
        if kind != b"blob":
            yield Skipped(path, "Submodules are not fetched; import that repository separately.")
        elif not size.isdigit():
            yield Skipped(path, "The repository does not hold this file's content.")
        else:
            entry = Entry(path, int(size), partial(_read_blob, blobs, object_id))
            (links if mode == _LINK_MODE else files).append(entry)
    yield from files
    yield from resolve_links(links, files)


def _read_blob(blobs: subprocess.Popen[bytes], object_id: bytes) -> bytes:
    assert blobs.stdin and blobs.stdout
    corrupt = InvalidInput("The file is missing or corrupt in the repository.")
    try:
        os.write(blobs.stdin.fileno(), object_id + b"\n")
    except BrokenPipeError:
        raise corrupt from None
    header = blobs.stdout.readline().split()
    if len(header) != 3:
        raise corrupt
    size = int(header[2])
    if size > limits.MAX_FILE_BYTES:
        # It is passed over in pieces, so that the next file is read from its start.
        for start in range(0, size + 1, limits.MB):
            blobs.stdout.read(min(limits.MB, size + 1 - start))
        raise InvalidInput(limits.too_large("The file", limits.MAX_FILE_BYTES))
    content: bytes = blobs.stdout.read(size + 1)
    if len(content) <= size:
        raise corrupt
    return content[:size]
