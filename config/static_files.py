"""Serves /static/ from where the files lie, so there is no collectstatic step.

WhiteNoise finds the file and settles the headers. Its own middleware is synchronous, and under
ASGI Django warns about every file that it streams.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from wsgiref.headers import Headers

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from whitenoise import WhiteNoise
from whitenoise.responders import Response

Message = dict[str, Any]
Send = Callable[[Any], Awaitable[None]]
Receive = Callable[[], Awaitable[Any]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]

_CHUNK_BYTES = 256 * 1024


def with_static_files(application: Application) -> Application:
    files = _static_files()

    async def serve(scope: Message, receive: Receive, send: Send) -> None:
        is_static = scope["type"] == "http" and scope["path"].startswith(settings.STATIC_URL)
        if is_static and (response := await asyncio.to_thread(_respond, files, scope)):
            await _send(response, send)
        else:
            await application(scope, receive, send)

    return serve


def _static_files() -> WhiteNoise:
    files = WhiteNoise(
        None, autorefresh=True, allow_all_origins=False, add_headers_function=_add_headers
    )
    storages = [
        storage for finder in get_finders() for storage in getattr(finder, "storages", {}).values()
    ]
    # WhiteNoise prefers the folder added last, and Django the one found first.
    for storage in reversed(storages):
        files.add_files(storage.location, prefix=settings.STATIC_URL)
    return files


def _add_headers(headers: Headers, _path: str, _url: str) -> None:
    # File names carry no hash, so a browser must ask whether its copy is still current.
    headers["Cache-Control"] = "no-cache"
    headers["X-Content-Type-Options"] = "nosniff"


def _respond(files: WhiteNoise, scope: Message) -> Response | None:
    static_file = files.find_file(scope["path"])
    if static_file is None:
        return None
    headers = {
        "HTTP_" + name.decode("latin-1").upper().replace("-", "_"): value.decode("latin-1")
        for name, value in scope["headers"]
    }
    return static_file.get_response(scope["method"], headers)


async def _send(response: Response, send: Send) -> None:
    headers = [(name.lower().encode(), value.encode()) for name, value in response.headers]
    await send({"type": "http.response.start", "status": int(response.status), "headers": headers})
    if response.file:
        with response.file as file:
            while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await send({"type": "http.response.body", "body": b""})
