"""An OpenAI-compatible server on loopback, which gives the replies that a test lines up."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def completion(content, *, ending="stop", usage=(100, 20), **message):
    """A reply whose message is `content`, as JSON unless it is a string or None."""
    text = content if isinstance(content, str | None) else json.dumps(content)
    body = {"choices": [{"finish_reason": ending, "message": {"content": text, **message}}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return raw(json.dumps(body))


def error(status, message="No.", **headers):
    return raw(json.dumps({"error": {"message": message}}), status, **headers)


def raw(body, status=200, **headers):
    def respond(handler):
        handler.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body.encode())

    return respond


def from_data(write):
    """A reply made from the data that the request carries."""
    return lambda handler: completion(write(data_of(handler.body)))(handler)


def data_of(request):
    return json.loads(request["messages"][-1]["content"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self.body)
        self.server.headers.append(self.headers)
        script = self.server.script
        with suppress(ConnectionError):
            (script.pop(0) if len(script) > 1 else script[0])(self)

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.script = [], [], [error(500)]
        self.closing = threading.Event()

    def will(self, *replies):
        """The last one is repeated."""
        self.script = list(replies)


@pytest.fixture
def model(settings, monkeypatch):
    """Gives the site a language model."""
    monkeypatch.setattr("kb.gateway.calling.FIRST_WAIT", 0)
    monkeypatch.setattr("kb.gateway.calling._dialects", {})
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.LOREWELL_LLM = settings.LOREWELL_LLM | {
            "base_url": server.url,
            "model": "scripted",
        }
        yield server
        server.closing.set()
        server.shutdown()
