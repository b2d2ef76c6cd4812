"""Each peer runs in an environment of its own, and in a folder that is also its home."""

import os
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.commands import CHECKOUT, Measured, measure, run, serving
from benchmarks.programs import from_conda_forge

_SCRIPTS = Path(__file__).resolve().parent
_ENVIRONMENTS = CHECKOUT / "build" / "peers"
# None of them is to report its use, look for updates or fetch a model.
_OFFLINE = {
    "MEM0_TELEMETRY": "False",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "HF_HUB_OFFLINE": "1",
}


@dataclass(frozen=True)
class Peer:
    name: str
    requirements: tuple[str, ...]
    oldest_python: tuple[int, int] = (3, 11)

    @property
    def python(self) -> Path:
        return _ENVIRONMENTS / self.name / "bin" / "python"

    def install(self) -> None:
        uv = [Path(sys.executable).with_name("uv"), "--quiet", "--system-certs", "--no-config"]
        if not self.python.exists():
            run(*uv, "venv", "--clear", "--python", self._interpreter(), self.python.parents[1])
        run(*uv, "pip", "install", "--python", self.python, *self.requirements)

    def measure(self, script: str, *arguments: object, home: Path) -> Measured:
        home.mkdir(parents=True, exist_ok=True)
        return measure(self.python, _SCRIPTS / script, *arguments, **_options(home))

    def _interpreter(self) -> Path:
        if sys.version_info >= self.oldest_python:
            return Path(sys.executable)
        version = "{}.{}".format(*self.oldest_python)
        return from_conda_forge(f"python{version}", f"python {version}.*")


BM25S = Peer("bm25s", ("bm25s==0.3.17", "pystemmer"))
MEM0 = Peer("mem0", ("mem0ai==2.2.1", "fastembed==0.10.0"))
BASIC_MEMORY = Peer("basic-memory", ("basic-memory==0.24.1",), oldest_python=(3, 12))
DJANGO_WIKI = Peer("django-wiki", ("wiki==0.13.0", "django<5.3", "gunicorn"))


def load_django_wiki(notes: Path, home: Path) -> Measured:
    """Its tables are made first, and not timed. It prints a `session`, and its pages' `paths`."""
    DJANGO_WIKI.measure("django_wiki_site.py", home=home)
    return DJANGO_WIKI.measure("django_wiki_site.py", notes, home=home)


def serve_django_wiki(home: Path) -> AbstractContextManager:
    gunicorn = [DJANGO_WIKI.python, "-m", "gunicorn", "--pythonpath", _SCRIPTS]
    options = ["--log-level=warning", "--threads=4", "--keep-alive=60", "--bind=127.0.0.1:PORT"]
    return serving(*gunicorn, *options, "django_wiki_site:application", **_options(home))


def _options(home: Path) -> dict[str, object]:
    kept = {name: os.environ[name] for name in ("PATH", "LANG", "TMPDIR") if name in os.environ}
    return {"cwd": home, "env": {**kept, **_OFFLINE, "HOME": str(home)}}
