"""A timed visitor to a site on loopback."""

import http.client
import json
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

# Django only asks that the cookie and the header agree.
_CSRF_TOKEN = "b" * 32
# The servers close a connection that has been idle for a minute or so.
_IDLE_SECONDS = 50


class Refused(Exception):
    """The site did not answer, or answered with an error."""


@dataclass(frozen=True)
class Reply:
    milliseconds: float
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Visitor:
    """A person with a session, or a program with a token."""

    def __init__(self, port: int, *, session: str = "", token: str = "") -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self._last_used = 0.0
        cookies = f"sessionid={session}; csrftoken={_CSRF_TOKEN}"
        self._headers = (
            {"Authorization": f"Bearer {token}"}
            if token
            else {"Cookie": cookies, "X-CSRFToken": _CSRF_TOKEN}
        )

    def get(self, path: str, **query: object) -> Reply:
        return self._send("GET", f"{path}?{urlencode(query)}" if query else path)

    def submit(self, path: str, form: dict[str, object]) -> Reply:
        sort = "application/x-www-form-urlencoded"
        return self._send("POST", path, urlencode(form), sort)

    def call(self, method: str, path: str, body: dict[str, object]) -> Reply:
        return self._send(method, path, json.dumps(body), "application/json")

    def disconnect(self) -> None:
        self._connection.close()

    def _send(self, method: str, path: str, body: str | None = None, sort: str = "") -> Reply:
        if time.perf_counter() - self._last_used > _IDLE_SECONDS:
            self.disconnect()
        headers = self._headers | ({"Content-Type": sort} if sort else {})
        start = time.perf_counter()
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.disconnect()
            raise Refused(f"{method} {path} ended in {type(error).__name__}.") from error
        self._last_used = time.perf_counter()
        # A form leads on to its page, and so does a session that was not accepted, to signing in.
        is_saved = method == "POST" and response.headers.get("Location", "").startswith("/p/")
        if response.status >= 300 and not is_saved:
            raise Refused(f"{method} {path} answered {response.status}.")
        return Reply((self._last_used - start) * 1000, content)
