"""Servers on loopback, and names for them. No test looks up or connects to anything else."""

import base64
import io
import ipaddress
import os
import socket
import subprocess
import threading
import zipfile
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.origins import reach

HTML = {"Content-Type": "text/html; charset=utf-8"}
PAGE = b"<title>Deploying</title><h1>Deploying</h1><p>Ship on Tuesdays. <a href='/b'>More</a></p>"


class Handler(BaseHTTPRequestHandler):
    """`routes` gives a path its (status, headers, body), or a function of this handler."""

    def answer(self):
        self.server.requests.append((self.path, self.headers))
        route = self.server.routes.get(self.path.partition("?")[0])
        if route is None and self.server.git_root:
            route = Handler.answer_as_git
        if callable(route):
            route(self)
            return
        status, headers, body = route or (404, {}, b"")
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def answer_as_git(self):
        wanted = self.server.credentials
        if wanted and self.headers["Authorization"] != f"Basic {base64.b64encode(wanted).decode()}":
            self.wfile.write(b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic\r\n\r\n")
            return
        path, _, query = self.path.partition("?")
        backend = subprocess.run(
            ["git", "http-backend"],
            input=self.rfile.read(int(self.headers["Content-Length"] or 0)),
            capture_output=True,
            env=os.environ
            | {"GIT_PROJECT_ROOT": self.server.git_root, "GIT_HTTP_EXPORT_ALL": "1"}
            | {"REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query}
            | {"CONTENT_TYPE": self.headers["Content-Type"] or ""},
        )
        length = len(backend.stdout.partition(b"\r\n\r\n")[2])
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n" % length + backend.stdout)

    def log_message(self, *_):
        pass

    do_GET = do_POST = answer  # noqa: N815


@contextmanager
def serving(routes=None, *, at="127.0.0.1", port=0, git_root="", credentials=b"", tls=None):
    with ThreadingHTTPServer((at, port), Handler) as server:
        server.routes, server.requests = routes or {}, []
        server.git_root, server.credentials = str(git_root), credentials
        server.port = server.server_port
        server.handle_error = lambda *_: None
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *routes, **options: stack.enter_context(serving(*routes, **options))


@pytest.fixture
def names(monkeypatch):
    """The resolver: by name, its answers in turn, of which the last repeats."""
    answers = {"wiki.test": ["127.0.0.1"], "inside.test": ["127.0.0.2"]}

    def resolve(host):
        if host not in answers:
            if not host.startswith("127."):
                raise socket.gaierror
            return [host]
        address = answers[host].pop(0) if answers[host][1:] else answers[host][0]
        assert ipaddress.ip_address(address).is_loopback
        return [address]

    monkeypatch.setattr(reach, "resolve", resolve)
    return answers


def zipped(files, name="handbook.zip"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return SimpleUploadedFile(name, buffer.getvalue())


def commit(folder, files):
    """Makes `folder` a repository if it is none."""
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Change"]):
        subprocess.run(
            git + arguments, cwd=folder, env=environment, check=True, capture_output=True
        )
    return folder
