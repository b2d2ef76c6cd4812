"""A repository's history, file by file."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from ingest.decoding import decode_mixed
from ingest.documents import FileVersion, Stamp
from ingest.origins import limits
from ingest.origins.git_commands import GitFailed, run_git
from ingest.origins.selection import printable
from kb.errors import InvalidInput

# The negations keep a repository's own settings from starting a program or reshaping the output.
_LOG = [
    *("log", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-color"),
    *("--no-relative", "--no-merges", "--root", "--raw", "--no-abbrev", "-z", "--find-renames"),
    *("--reverse", "--date-order", "--encoding=UTF-8", "--format=%at %an%n%s"),
]


class Commits:
    """Reads the log once, and only if a reader asks."""

    def __init__(
        self, git_dir: Path, commit: str, read_blob: Callable[[bytes], bytes], folder: str = ""
    ) -> None:
        self._git_dir, self._commit, self._read_blob = git_dir, commit, read_blob
        self._folder = printable(folder)

    def of(self, path: str, present: bytes) -> Iterator[FileVersion]:
        content, has_commits = None, False
        for object_id, stamp in self._by_path.get(self._folder + path, ()):
            # A partial clone lacks old content.
            with suppress(InvalidInput):
                content, has_commits = self._read_blob(object_id), True
                yield FileVersion(content, stamp)
        # Edited since the last commit, or settled in a merge. A checkout may change line ends.
        if not has_commits or _without_returns(content) != _without_returns(present):
            yield FileVersion(present, Stamp())

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[bytes, Stamp]]]:
        if not self._commit:
            return {}
        arguments = [f"--git-dir={self._git_dir}", *_LOG, f"--max-count={limits.MAX_COMMITS}"]
        try:
            log = run_git([*arguments, self._commit, "--"], cwd=self._git_dir.parent)
        except GitFailed as error:
            raise InvalidInput(f"The repository's history cannot be read: {error}.") from error
        return _parse(iter(log.split(b"\0")))


def _parse(fields: Iterator[bytes]) -> dict[str, list[tuple[bytes, Stamp]]]:
    by_path: dict[str, list[tuple[bytes, Stamp]]] = defaultdict(list)
    stamp = Stamp()
    for field in fields:
        if not field.lstrip(b"\n").startswith(b":"):
            stamp = _stamp(decode_mixed(field))
            continue
        _, mode, _, object_id, status = field.split()
        path = printable(decode_mixed(next(fields)))
        if status.startswith(b"R"):
            earlier, path = by_path.pop(path, []), printable(decode_mixed(next(fields)))
            by_path[path] = earlier
        if mode.startswith(b"100") and status != b"R100":
            by_path[path].append((object_id, stamp))
    return by_path


def _stamp(header: str) -> Stamp:
    first_line, _, subject = header.partition("\n")
    seconds, _, author = first_line.partition(" ")
    date = None
    with suppress(ValueError, OverflowError, OSError):
        date = datetime.fromtimestamp(int(seconds), UTC)
    return Stamp(author=author, date=date, summary=subject)


def _without_returns(content: bytes | None) -> bytes:
    return (content or b"").replace(b"\r", b"")
