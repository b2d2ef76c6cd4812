"""Git repositories named by a URL."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from ingest.origins import git_urls, limits
from ingest.origins.git_commands import GitFailed, run_git
from ingest.origins.origin import Origin
from ingest.origins.repositories import is_bare_repository, open_head
from ingest.origins.selection import printable
from kb.errors import InvalidInput

_NETWORK_SCHEMES = [scheme for scheme in git_urls.SCHEMES if scheme != "file"]
_CLONE = ["clone", "--quiet", "--bare", "--depth=1", "--no-tags", "--template="]


@contextmanager
def open_url(url: str) -> Iterator[Origin]:
    locator = printable(git_urls.without_credentials(url))
    name = git_urls.repository_name(locator)
    scheme = git_urls.scheme_of(url)
    if scheme not in git_urls.SCHEMES:
        raise InvalidInput(f"A git URL begins with one of {', '.join(git_urls.SCHEMES)}.")
    with TemporaryDirectory(prefix="lorewell-clone-") as scratch:
        git_dir = _find_local(locator) if scheme == "file" else _clone(url, locator, Path(scratch))
        if scheme == "file":
            # A repository is one source, whether it is named by its path or by this URL.
            locator = str(git_dir.parent if git_dir.name == ".git" else git_dir)
        with open_head(git_dir, name=name, locator=locator) as origin:
            yield origin


def _find_local(url: str) -> Path:
    """Read in place: cloning would run upload-pack under the repository's own settings."""
    folder = Path(unquote(url.removeprefix("file://").removeprefix("localhost")))
    with suppress(OSError, ValueError):
        if (folder / ".git").exists():
            return folder.resolve() / ".git"
        if is_bare_repository(folder):
            return folder.resolve()
    raise InvalidInput(f"Cannot clone {url}: there is no git repository there.")


def _clone(url: str, locator: str, scratch: Path) -> Path:
    git_dir = scratch / "clone.git"

    def check_size() -> None:
        limits.refuse_above(_bytes_in(git_dir), limits.MAX_CLONE_BYTES, f"The clone of {locator}")

    try:
        arguments = [*_CLONE, "--", url, str(git_dir)]
        run_git(arguments, cwd=scratch, protocols=_NETWORK_SCHEMES, check_progress=check_size)
    except GitFailed as error:
        reason = printable(git_urls.hide_credentials(str(error), url))
        if "terminal prompts disabled" in reason:
            reason = "it does not exist, or it needs credentials"
        # Not chained, because git's own message may hold the credentials.
        raise InvalidInput(f"Cannot clone {locator}: {reason}.") from None
    check_size()
    return git_dir


def _bytes_in(git_dir: Path) -> int:
    total = 0
    for file in git_dir.glob("objects/*/*"):
        # Git renames its temporary files as it goes.
        with suppress(FileNotFoundError):
            total += file.stat().st_size
    return total
