"""Git repositories named by a URL."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

from ingest.origins import git_urls, limits
from ingest.origins.git_commands import GitFailed, run_git
from ingest.origins.origin import Origin
from ingest.origins.reach import Reach
from ingest.origins.repositories import is_bare_repository, open_head
from ingest.origins.scratch import scratch_folder
from ingest.origins.selection import printable
from ingest.origins.web_addresses import WebAddress
from kb.errors import InvalidInput

_NETWORK_SCHEMES = [scheme for scheme in git_urls.SCHEMES if scheme != "file"]
_CLONE = ["clone", "--quiet", "--bare", "--depth=1", "--no-tags", "--template="]
_TRUST_SETTINGS = ("PATH", "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "SSL_CERT_FILE", "SSL_CERT_DIR")
# Older versions ignore http.curloptResolve, and would look the name up again.
_PINS_ADDRESSES_SINCE = (2, 37)
_WIKI_PAGE = re.compile(rb"^(home|_sidebar|_footer)\.\w+$", re.IGNORECASE | re.MULTILINE)


@contextmanager
def open_url(url: str, *, failure: InvalidInput | None = None) -> Iterator[Origin]:
    """With the operator's own git settings. `failure` is a cause to give in place of git's."""
    locator = printable(git_urls.without_credentials(url))
    name = git_urls.repository_name(locator)
    scheme = git_urls.scheme_of(url)
    if scheme not in git_urls.SCHEMES:
        raise InvalidInput(f"A git URL begins with one of {', '.join(git_urls.SCHEMES)}.")
    with scratch_folder() as scratch:
        try:
            git_dir = _find_local(locator) if scheme == "file" else _clone(url, Path(scratch))
        except InvalidInput as error:
            raise failure or error from None
        if scheme == "file":
            # A repository is one source, whether it is named by its path or by this URL.
            locator = str(git_dir.parent if git_dir.name == ".git" else git_dir)
        with open_head(git_dir, name=name, locator=locator) as origin:
            yield origin


@contextmanager
def open_checked_url(address: WebAddress, reach: Reach, *, named: WebAddress) -> Iterator[Origin]:
    """For a visitor: git talks to one checked address, and has none of the server's credentials."""
    locator = git_urls.without_credentials(str(named))
    with scratch_folder() as scratch:
        _require_pinning(Path(scratch))
        numbers = [f"[{one}]" if ":" in one else one for one in reach.addresses_of(address.host)]
        settings = ["-c", "http.followRedirects=false"]
        if ":" not in address.host:
            pin = f"{address.host}:{address.port}:{','.join(numbers)}"
            settings += ["-c", f"http.curloptResolve={pin}"]
        environment = {name: os.environ[name] for name in _TRUST_SETTINGS if name in os.environ}
        environment |= {"HOME": scratch, "GIT_CONFIG_SYSTEM": os.devnull}
        git_dir = _clone(
            address.with_credentials, Path(scratch), settings, [address.scheme], environment
        )
        with open_head(git_dir, name=git_urls.repository_name(locator), locator=locator) as origin:
            yield origin


def _require_pinning(scratch: Path) -> None:
    numbers = re.findall(rb"\d+", run_git(["version"], cwd=scratch))
    if tuple(map(int, numbers[:2])) < _PINS_ADDRESSES_SINCE:
        raise InvalidInput("Cloning for the browser or the API needs git 2.37 or later.")


def _find_local(url: str) -> Path:
    """Read in place: cloning would run upload-pack under the repository's own settings."""
    folder = Path(unquote(url.removeprefix("file://").removeprefix("localhost")))
    with suppress(OSError, ValueError):
        if (folder / ".git").exists():
            return folder.resolve() / ".git"
        if is_bare_repository(folder):
            return folder.resolve()
    raise InvalidInput(f"Cannot clone {url}: there is no git repository there.")


def _clone(
    url: str,
    scratch: Path,
    settings: Sequence[str] = (),
    protocols: Sequence[str] = _NETWORK_SCHEMES,
    environment: Mapping[str, str] = os.environ,
) -> Path:
    git_dir = scratch / "clone.git"
    locator = printable(git_urls.without_credentials(url))

    def check_size() -> None:
        limits.refuse_above(_bytes_in(git_dir), limits.MAX_CLONE_BYTES, f"The clone of {locator}")

    def git(*arguments: str) -> bytes:
        return run_git(
            [*settings, *arguments],
            cwd=scratch,
            protocols=protocols,
            environment=environment,
            check_progress=check_size,
        )

    try:
        git(*_CLONE, "--", url, str(git_dir))
        # Only a wiki's history is imported, and any other's can be very long.
        if (git_dir / "shallow").exists() and _is_wiki(locator, git_dir):
            git(f"--git-dir={git_dir}", "fetch", "--quiet", "--no-tags", "--unshallow", "origin")
    except GitFailed as error:
        reason = printable(git_urls.hide_credentials(str(error), url))
        if "terminal prompts disabled" in reason:
            reason = "it does not exist, or it needs credentials"
        # Not chained, because git's own message may hold the credentials.
        raise InvalidInput(f"Cannot clone {locator}: {reason}.") from None
    check_size()
    return git_dir


def _is_wiki(locator: str, git_dir: Path) -> bool:
    top = run_git([f"--git-dir={git_dir}", "ls-tree", "--name-only", "HEAD"], cwd=git_dir)
    return git_urls.repository_name(locator).endswith(".wiki") or bool(_WIKI_PAGE.search(top))


def _bytes_in(git_dir: Path) -> int:
    total = 0
    for file in git_dir.glob("objects/*/*"):
        # Git renames its temporary files as it goes.
        with suppress(FileNotFoundError):
            total += file.stat().st_size
    return total
