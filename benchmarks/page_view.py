"""Times a page view in Lorewell and in django-wiki, on the same notes and in the same run.

    python -m benchmarks.page_view FOLDER

Both run on loopback: Lorewell under `serve`, after a dream, and django-wiki under gunicorn. A
signed-in member asks for every note in turn, alternating between the two.
"""

import argparse
import http.client
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PEER = ["wiki==0.13.0", "django<5.3", "gunicorn"]
PEER_SITE = CHECKOUT / "benchmarks" / "peers" / "django_wiki_site.py"
REPEATS = 3
SIGN_IN = """
import json
from django.test import Client
from kb.models import Artifact, Membership, Role, Space, User
user = User.objects.create(name="Member", email="member@example.com")
Membership.objects.create(user=user, space=Space.objects.get(), role=Role.EDITOR)
client = Client()
client.force_login(user)
paths = {page.path: page.get_absolute_url() for page in Artifact.objects.filter(kind="note")}
print(json.dumps({"session": client.cookies["sessionid"].value, "paths": paths}))
"""


@dataclass
class Wiki:
    name: str
    connection: http.client.HTTPConnection
    session: str
    paths: dict[str, str]

    def milliseconds_for(self, note: str) -> float:
        start = time.perf_counter()
        self.connection.request(
            "GET", self.paths[note], headers={"Cookie": f"sessionid={self.session}"}
        )
        response = self.connection.getresponse()
        response.read()
        if response.status != 200:
            raise SystemExit(f"{self.name} answered {response.status} for {note}.")
        return (time.perf_counter() - start) * 1000


def run(*command: object, **options) -> str:
    arguments = [str(part) for part in command]
    return subprocess.run(
        arguments, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@contextmanager
def serving(name: str, loaded: str, *command: object, **options) -> Iterator[Wiki]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [str(part).replace("PORT", str(port)) for part in command]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, **options) as server:
        try:
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            while server.poll() is None and not is_listening(port):
                time.sleep(0.2)
            yield Wiki(name, connection, **json.loads(loaded))
        finally:
            server.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lorewell(notes: Path, folder: Path):
    env = {**os.environ, "LOREWELL_HOME": str(folder / "home"), "DATABASE_URL": ""}
    command = [sys.executable, CHECKOUT / "manage.py"]
    run(*command, "ingest", notes, "--space", "notes", env=env)
    run(*command, "dream", "--space", "notes", env=env)
    loaded = run(*command, "shell", "--verbosity=0", "--command", SIGN_IN, env=env)
    return serving("Lorewell", loaded, *command, "serve", "--port=PORT", env=env)


def install_django_wiki(folder: Path) -> Path:
    """Its interpreter. Its tables are made, in `folder`, and empty."""
    uv = [Path(sys.executable).with_name("uv"), "--quiet", "--system-certs"]
    python = folder / "peer" / "bin" / "python"
    run(*uv, "venv", "--python", sys.executable, folder / "peer", cwd=folder)
    run(*uv, "pip", "install", "--python", python, *PEER, cwd=folder)
    run(python, PEER_SITE, cwd=folder)
    return python


def django_wiki(notes: Path, folder: Path):
    python, peers = install_django_wiki(folder), PEER_SITE.parent
    loaded = run(python, PEER_SITE, notes, cwd=folder)
    gunicorn = [python, "-m", "gunicorn", "--pythonpath", peers, "--log-level", "warning"]
    options = ["--threads=4", "--keep-alive=60", "--bind=127.0.0.1:PORT"]
    command = [*gunicorn, *options, "django_wiki_site:application"]
    return serving("django-wiki", loaded, *command, cwd=folder)


def compare(label: str, notes: list[str], ours: Wiki, theirs: Wiki) -> None:
    rounds = [[wiki.milliseconds_for(note) for wiki in (ours, theirs)] for note in notes]
    medians = []
    for wiki, times in zip((ours, theirs), zip(*rounds, strict=True), strict=True):
        medians.append(statistics.median(times))
        p95 = statistics.quantiles(times, n=20)[-1]
        print(f"{label:<12} {wiki.name:<12} p50 {medians[-1]:5.1f} ms  p95 {p95:5.1f} ms")
    print(f"{label:<12} django-wiki's p50 is {medians[1] / medians[0]:.2f} times Lorewell's")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a page view beside django-wiki.")
    parser.add_argument("folder", type=Path, help="a folder of Markdown notes")
    folder = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch:
        sites = lorewell(folder, Path(scratch)), django_wiki(folder, Path(scratch))
        with sites[0] as ours, sites[1] as theirs:
            # The workers are still importing their modules when the port opens.
            time.sleep(10)
            notes = sorted(ours.paths.keys() & theirs.paths.keys())
            random.Random(0).shuffle(notes)
            print(f"{len(notes)} notes")
            compare("first view", notes, ours, theirs)
            compare("later views", notes * REPEATS, ours, theirs)


if __name__ == "__main__":
    main()
