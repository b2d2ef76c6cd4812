"""From whatever a person names, within what they may reach, to an origin."""

import re
from contextlib import AbstractContextManager
from dataclasses import replace
from urllib.parse import unquote

from ingest.origins.clones import open_checked_url, open_url
from ingest.origins.downloads import open_download
from ingest.origins.fetching import fetch
from ingest.origins.opening import open_origin
from ingest.origins.origin import Origin
from ingest.origins.reach import Reach
from ingest.origins.web_addresses import WebAddress, is_web_address, parse_address
from kb.errors import InvalidInput

_REFS = "/info/refs"
_ADVERTISEMENT = "application/x-git-upload-pack-advertisement"
# What a server that only hands out a repository's files has at that path.
_LISTED_REF = re.compile(rb"[0-9a-f]{40,64}\trefs/")


def check_location(location: str, reach: Reach) -> None:
    """Refuses at once what opening it would refuse first. It connects to nothing."""
    if is_web_address(location):
        reach.addresses_of(parse_address(location).host)
    else:
        _local_path(location, reach)


def open_location(location: str, reach: Reach) -> AbstractContextManager[Origin]:
    if not is_web_address(location):
        return open_origin(location if reach.is_unlimited else _local_path(location, reach))
    if reach.is_unlimited:
        return _open_for_operator(location.strip(), reach)
    address = parse_address(location)
    if repository := _repository_at(address, reach):
        return open_checked_url(repository, reach, named=address)
    return open_download(address, reach)


def _open_for_operator(url: str, reach: Reach) -> AbstractContextManager[Origin]:
    """Git gets the URL as it was written, and uses the operator's own settings and credentials."""
    if url.rstrip("/").endswith(".git"):
        return open_url(url)
    try:
        address = parse_address(url)
        repository = _repository_at(address, reach)
    except InvalidInput as failure:
        # Git may have a proxy or a rewriting rule that gets it there.
        return open_url(url, failure=failure)
    return open_url(url) if repository else open_download(address, reach)


def _repository_at(address: WebAddress, reach: Reach) -> WebAddress | None:
    """Where the repository is once redirects are followed, or None if this is not one."""
    path = address.path.rstrip("/")
    if address.query and not path.endswith(".git"):
        return None
    refs = replace(address, path=path + _REFS, query="service=git-upload-pack")
    with fetch(refs, reach) as answer:
        response, found = answer.response, answer.address
        is_git = (
            path.endswith(".git")
            or response.status == 401
            or response.headers.get_content_type() == _ADVERTISEMENT
            or _LISTED_REF.match(response.read(80))
        )
    if not is_git or not found.path.endswith(_REFS):
        return None
    return replace(found, path=found.path.removesuffix(_REFS) or "/", query="")


def _local_path(location: str, reach: Reach) -> str:
    path = location.strip()
    if path.lower().startswith("file://"):
        path = unquote(path[len("file://") :].removeprefix("localhost"))
    if not path.startswith("/") or not path.isprintable():
        # Over ssh, the server would sign in with keys of its own.
        raise InvalidInput("Give the https:// address of a git repository or a web page.")
    return str(reach.checked_path(path))
