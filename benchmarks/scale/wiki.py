"""The invented wiki at one size: its notes, its Lorewell site and its peers' folders."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from subprocess import Popen
from typing import Any

from benchmarks.commands import LOREWELL, Measured, measure, run, serving, site_environment
from benchmarks.peers.environments import MEM0, Peer, load_django_wiki
from benchmarks.scale import corpus

SPACE = "notes"
PEOPLE, AGENTS = 50, 20
_PAGES_PER_CUE, _MOST_CUES = 50, 1000
_QUESTIONS = 200
_SECONDS_TO_SETTLE = 15


class Wiki:
    """Each step is taken once, when it is first asked for, and its result stays in the folder."""

    def __init__(self, size: int, folder: Path) -> None:
        self.size, self.folder = size, folder / str(size)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "serve.log"
        self.env = site_environment(self.folder / "lorewell")

    @cached_property
    def notes(self) -> Path:
        notes = self.folder / "notes"
        self._once("notes", lambda: corpus.write_notes(notes, self.size))
        return notes

    @cached_property
    def questions(self) -> Path:
        notes = corpus.sample(self.size, _QUESTIONS, "questions")
        file = self.folder / "questions.json"
        file.write_text(json.dumps([(corpus.question_about(one), one.path) for one in notes]))
        return file

    def imported(self) -> Measured:
        notes = self.notes

        def take() -> Measured:
            shutil.rmtree(self.folder / "lorewell", ignore_errors=True)
            run(*LOREWELL, "shell", "--command", "pass", env=self.env)
            return self._command("ingest", notes, "--space", SPACE)

        result = self._timed("import", take)
        if result.output["pages"] != self.size or result.output["links"]["lost"]:
            raise SystemExit(f"The import of {self.size:,} pages lost some, or their links.")
        return result

    def embedded(self) -> dict[str, Any]:
        self.imported()
        return self._once("vectors", lambda: self._inside("generate_vectors"))

    def dreamed(self, name: str = "dream") -> Measured:
        self.embedded()
        return self._timed(name, lambda: self._command("dream", "--space", SPACE))

    @cached_property
    def team(self) -> dict[str, Any]:
        """See `inside.add_team`."""
        self.embedded()
        cues = min(max(self.size // _PAGES_PER_CUE, 1), _MOST_CUES)
        return self._once("team", lambda: self._inside("add_team", cues, PEOPLE, AGENTS))

    def searched(self) -> dict[str, Any]:
        return self._inside("search", str(self.questions))

    @contextmanager
    def serving(self) -> Iterator[tuple[int, Popen]]:
        with (
            self.log.open("w") as log,
            serving(*LOREWELL, "serve", "--port=PORT", env=self.env, stderr=log) as server,
        ):
            # The workers are still importing their modules when the port opens.
            time.sleep(_SECONDS_TO_SETTLE)
            yield server

    def in_django_wiki(self) -> Measured:
        return self._timed(
            "django-wiki", lambda: load_django_wiki(self.notes, self._new_folder("django-wiki"))
        )

    def searched_by(self, peer: Peer) -> Measured:
        script = f"{peer.name.replace('-', '_')}_search.py"
        arguments = [self.notes, self.questions, *[self.embedded()["model"]] * (peer is MEM0)]
        return self._timed(
            peer.name, lambda: peer.measure(script, *arguments, home=self._new_folder(peer.name))
        )

    def _command(self, *arguments: object) -> Measured:
        with (self.folder / f"{arguments[0]}.log").open("w") as log:
            return measure(*LOREWELL, *arguments, "--json", env=self.env, stderr=log)

    def _inside(self, function: str, *arguments: object) -> dict[str, Any]:
        code = f"from benchmarks.scale import inside; inside.{function}(*{arguments!r})"
        return json.loads(run(*LOREWELL, "shell", "--verbosity=0", "--command", code, env=self.env))

    def _new_folder(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    def _timed(self, name: str, take: Callable[[], Measured]) -> Measured:
        return Measured(**self._once(name, lambda: asdict(take())))

    def _once(self, name: str, take: Callable[[], Any]) -> Any:
        file = self.folder / f"{name}.json"
        if not file.exists():
            print(f"{time.strftime('%H:%M:%S')} {self.size:,} pages: {name}", file=sys.stderr)
            file.write_text(json.dumps(take()))
        return json.loads(file.read_text())
