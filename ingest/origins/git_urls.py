"""Git addresses, and keeping their credentials out of everything stored or shown."""

import re
from urllib.parse import unquote

SCHEMES = ("https", "http", "ssh", "git", "file")

# User information runs to the last "@" of the authority. A password pasted with a raw "/" in it
# makes the authority look like a host with a port that is no number.
_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*)://"
    r"(?:(?P<user>[^/]*|[^/:\[]*:(?!\d*/).*)@)?"
    r"(?P<place>[^?#]*)(?P<query>.*)",
    re.IGNORECASE | re.DOTALL,
)
_SCP_LIKE = re.compile(
    r"(?:(?P<user>[^/\s]+)@)?(?P<place>(?:\w[\w.-]+|\[[\da-f:]+\]):(?!:)[^\s\\]+)", re.IGNORECASE
)


def is_git_url(location: str) -> bool:
    """Whether this has the form of an address. An existing path of that form is still a path."""
    return bool(_URL.fullmatch(location) or _SCP_LIKE.fullmatch(location))


def scheme_of(url: str) -> str:
    match = _URL.fullmatch(url)
    return match["scheme"].lower() if match else "ssh"


def without_credentials(url: str) -> str:
    if match := _URL.fullmatch(url):
        return f"{match['scheme'].lower()}://{match['place']}".rstrip("/")
    match = _SCP_LIKE.fullmatch(url)
    return match["place"].rstrip("/") if match else url


def hide_credentials(message: str, url: str) -> str:
    match = _URL.fullmatch(url) or _SCP_LIKE.fullmatch(url)
    parts = match.groupdict() if match else {}
    secrets = {*re.split("[:@/]", parts.get("user") or ""), parts.get("query") or ""} - {"", "git"}
    for secret in sorted(secrets | set(map(unquote, secrets)), key=len, reverse=True):
        message = re.sub(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", "***", message)
    return message


def repository_name(location: str) -> str:
    path = location.rstrip("/").removesuffix(".git").rstrip("/")
    return unquote(re.split("[/:]", path)[-1])
