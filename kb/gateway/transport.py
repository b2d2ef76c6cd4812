"""One request over HTTP. Importing `openai` takes a second, so import this module late."""

import time
from typing import Any

import httpx2
import openai

from kb.gateway.endpoint import Endpoint
from kb.gateway.failures import Outcome
from kb.gateway.replies import Exchange, read_completion
from kb.gateway.requests import is_about_format

LARGEST_REPLY = 1_000_000
_CONNECT_SECONDS = 5


class _Client(openai.OpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        # The library's own include any that OPENAI_* variables name, meant for another host.
        json = "application/json"
        return {"Accept": json, "Content-Type": json, "User-Agent": "Lorewell"}


def open_client(*, base_url: str, api_key: str, timeout: float) -> openai.OpenAI:
    """A client that takes nothing from OPENAI_* variables, never retries, and keeps to its host."""
    return _Client(
        base_url=base_url,
        # The library insists on a key, which a local server ignores.
        api_key=api_key or "none",
        admin_api_key="",
        timeout=openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        max_retries=0,
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    )


def send(endpoint: Endpoint, parameters: dict[str, Any]) -> Exchange:
    timeout = endpoint.timeout
    client = open_client(base_url=endpoint.base_url, api_key=endpoint.api_key, timeout=timeout)
    deadline = time.monotonic() + timeout
    body = bytearray()
    try:
        with client, client.chat.completions.with_streaming_response.create(**parameters) as reply:
            # The client's time-out is for each read, so a trickle of bytes would outlast it.
            for chunk in reply.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    return Exchange(Outcome.TIMED_OUT)
                if len(body) > LARGEST_REPLY:
                    return Exchange(Outcome.MALFORMED)
    except openai.APIStatusError as error:
        return _turned_down(error.response)
    except (openai.APIConnectionError, httpx2.HTTPError) as error:
        return _broken(error.__cause__ if isinstance(error, openai.APIError) else error)
    return read_completion(bytes(body))


def _broken(cause: BaseException | None) -> Exchange:
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        return Exchange(Outcome.UNREACHABLE, tokens=0)
    is_late = isinstance(cause, httpx2.TimeoutException)
    return Exchange(Outcome.TIMED_OUT if is_late else Outcome.UNREACHABLE)


def _turned_down(response: httpx2.Response) -> Exchange:
    status, complaint = response.status_code, response.text[:2000].lower()
    if status == 400 and "content_filter" in complaint:
        outcome = Outcome.REFUSED
    elif status in (400, 413, 415, 422, 501) or (status >= 404 and is_about_format(complaint)):
        outcome = Outcome.UNSUPPORTED
    else:
        outcome = Outcome.BUSY if status in (408, 409, 429) or status >= 500 else Outcome.DENIED
    wait = response.headers.get("Retry-After", "")[:6]
    return Exchange(
        outcome,
        http_status=status,
        # Behind a proxy that failed or gave up, the model may have done the work.
        tokens=None if outcome == Outcome.BUSY and status in (500, 502, 504) else 0,
        complaint=complaint,
        retry_after=int(wait) if wait.isdecimal() else 0,
    )
