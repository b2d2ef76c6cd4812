"""Times a page view in Lorewell and in django-wiki, on the same notes and in the same run.

    python -m benchmarks.page_view FOLDER

Both run on loopback: Lorewell under `serve`, after a dream, and django-wiki under gunicorn. A
signed-in member asks for every note in turn, alternating between the two.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.commands import LOREWELL, run, serving, site_environment
from benchmarks.peers.environments import DJANGO_WIKI, load_django_wiki, serve_django_wiki
from benchmarks.visiting import Visitor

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
    member: Visitor
    paths: dict[str, str]

    def milliseconds_for(self, note: str) -> float:
        return self.member.get(self.paths[note]).milliseconds


@contextmanager
def lorewell(notes: Path, home: Path) -> Iterator[Wiki]:
    env = site_environment(home)
    run(*LOREWELL, "ingest", notes, "--space", "notes", env=env)
    run(*LOREWELL, "dream", "--space", "notes", env=env)
    loaded = json.loads(run(*LOREWELL, "shell", "--verbosity=0", "--command", SIGN_IN, env=env))
    with serving(*LOREWELL, "serve", "--port=PORT", env=env) as (port, _):
        yield Wiki("Lorewell", Visitor(port, session=loaded["session"]), loaded["paths"])


@contextmanager
def django_wiki(notes: Path, home: Path) -> Iterator[Wiki]:
    DJANGO_WIKI.install()
    loaded = load_django_wiki(notes, home).output
    with serve_django_wiki(home) as (port, _):
        yield Wiki("django-wiki", Visitor(port, session=loaded["session"]), loaded["paths"])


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
    with (
        tempfile.TemporaryDirectory(prefix="lorewell-benchmark-") as scratch,
        django_wiki(folder, Path(scratch, "django-wiki")) as theirs,
        lorewell(folder, Path(scratch, "lorewell")) as ours,
    ):
        # The workers are still importing their modules when the port opens.
        time.sleep(10)
        notes = sorted(ours.paths.keys() & theirs.paths.keys())
        random.Random(0).shuffle(notes)
        print(f"{len(notes)} notes")
        compare("first view", notes, ours, theirs)
        compare("later views", notes * REPEATS, ours, theirs)


if __name__ == "__main__":
    main()
