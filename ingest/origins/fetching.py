"""GET, with every hop checked and one deadline for the whole.

http.client takes a socket that is already connected, which requests does not. That is how the
address that was checked is the one that is used.
"""

import base64
import gzip
import http.client
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import unquote

from ingest.origins.reach import Reach
from ingest.origins.web_addresses import WebAddress
from kb.errors import InvalidInput

FETCH_SECONDS = 120.0
MOST_REDIRECTS = 10
_CONNECT_SECONDS = 15
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Answer:
    # Where the redirects ended.
    address: WebAddress
    response: http.client.HTTPResponse

    def chunks(self) -> Iterator[bytes]:
        is_compressed = self.response.headers.get("Content-Encoding", "").lower() == "gzip"
        body = gzip.GzipFile(fileobj=self.response) if is_compressed else self.response
        while chunk := body.read(64 * 1024):
            yield chunk
        if self.response.length:
            raise http.client.IncompleteRead(b"")


@contextmanager
def fetch(address: WebAddress, reach: Reach) -> Iterator[Answer]:
    """The answer may have any status but a redirect's."""
    deadline = time.monotonic() + FETCH_SECONDS
    too_slow = f"it took more than {FETCH_SECONDS:.0f} seconds"
    try:
        with _follow(address, reach, deadline) as answer:
            yield answer
    except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
        reason = too_slow if time.monotonic() >= deadline else _reason(error)
        raise InvalidInput(f"Cannot fetch {address}: {reason}.") from None
    # A body of no declared length looks complete when the deadline cuts it off.
    if time.monotonic() >= deadline:
        raise InvalidInput(f"Cannot fetch {address}: {too_slow}.")


@contextmanager
def _follow(first: WebAddress, reach: Reach, deadline: float) -> Iterator[Answer]:
    address = first
    for _ in range(MOST_REDIRECTS + 1):
        with _get(address, reach, deadline) as response:
            location = response.headers.get("Location")
            if response.status not in _REDIRECTS or not location:
                yield Answer(address, response)
                return
        # Headers arrive as Latin-1, and servers put UTF-8 in them.
        address = address.redirected(location.encode("latin-1").decode(errors="replace"))
    raise InvalidInput(f"{first} redirects more than {MOST_REDIRECTS} times.")


@contextmanager
def _get(address: WebAddress, reach: Reach, deadline: float) -> Iterator[http.client.HTTPResponse]:
    with ExitStack() as stack:
        link = stack.enter_context(_connect(reach.addresses_of(address.host), address, deadline))
        stack.enter_context(_cut_off(link, deadline))
        if address.scheme == "https":
            secure = ssl.create_default_context().wrap_socket(link, server_hostname=address.host)
            link = stack.enter_context(secure)
        connection = http.client.HTTPConnection(address.host, address.port)
        connection.sock = link
        connection.request("GET", address.target, headers=_headers(address))
        yield stack.enter_context(connection.getresponse())


def _connect(checked: list[str], address: WebAddress, deadline: float) -> socket.socket:
    failure: OSError = TimeoutError()
    for number in checked:
        if (left := deadline - time.monotonic()) <= 0:
            break
        try:
            link = socket.create_connection((number, address.port), min(left, _CONNECT_SECONDS))
        except OSError as error:
            failure = error
        else:
            link.settimeout(None)
            return link
    raise failure


@contextmanager
def _cut_off(link: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's own timeout starts again with each byte, so a trickle would never meet it."""
    with link.dup() as handle:

        def cut() -> None:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _headers(address: WebAddress) -> dict[str, str]:
    headers = {
        "Host": address.authority,
        "User-Agent": "Lorewell",
        "Accept": "text/html, */*;q=0.8",
    }
    if address.credentials:
        user, _, password = address.credentials.partition(":")
        pair = f"{unquote(user)}:{unquote(password)}".encode()
        headers["Authorization"] = f"Basic {base64.b64encode(pair).decode()}"
    return headers


def _reason(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not valid ({error.verify_message.rstrip('.')})"
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ssl.SSLError):
        return error.strerror.lower()
    return "its answer is damaged or incomplete"
