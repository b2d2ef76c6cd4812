"""Lorewell as its operator meets it: real processes, in a home of their own.

report = site.json("ingest", folder, "--space", "docs")
with site.serving() as server:
    page.goto(server.setup_link)
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from config.database.layout import Layout
from config.home import cache_folder
from config.processes import wait_until

CHECKOUT = Path(__file__).resolve().parents[1]
PATIENCE = 180


def eventually(condition):
    assert wait_until(condition, seconds=PATIENCE), "The condition never became true"


class Site:
    """Commands run in `folder`. `command` can name an installed `lorewell` instead."""

    def __init__(self, folder, *, command=None, home="home"):
        self.folder = Path(folder).resolve()
        self.home = self.folder / home
        self.command = command or [sys.executable, CHECKOUT / "manage.py"]
        (self.folder / "user").mkdir(parents=True, exist_ok=True)
        self.env = {
            **{name: value for name, value in os.environ.items() if _is_inherited(name)},
            "HOME": str(self.folder / "user"),
            "LOREWELL_HOME": str(self.home),
            "LOREWELL_CACHE": str(cache_folder()),
            # Compiling the scrubber's rules again for each site would take seconds.
            "KF_RULE_CACHE_DIR": str(Path.home() / ".cache" / "kingfisher" / "rule-cache"),
            "LOREWELL_FSYNC": "off",
            "LOREWELL_EMBEDDINGS": "off",
        }
        self.popen_options = {}

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                # PostgreSQL frees its shared memory on SIGQUIT, but not on SIGKILL.
                process.send_signal(signal.SIGQUIT if _is_postgres(process) else signal.SIGKILL)
        shutil.rmtree(self.home, ignore_errors=True)

    def start(self, *arguments, env=None, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            text=True,
            start_new_session=True,
            **{**streams, **self.popen_options, **options},
        )

    def run(self, *arguments, env=None, check=True):
        process = self.start(*arguments, env=env)
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0 or not check, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments, env=None):
        return json.loads(self.run(*arguments, "--json", env=env).stdout)

    def python(self, code, env=None):
        """What `code` prints, run with Django and the database ready."""
        return self.run("shell", "--verbosity=0", "--command", code, env=env).stdout.strip()

    def failure(self, *arguments, env=None):
        """The one line that a failing command prints."""
        result = self.run(*arguments, env=env, check=False)
        assert result.returncode > 0
        assert result.stdout == ""
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr.strip()

    @contextmanager
    def serving(self, *arguments, env=None):
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".log", delete=False) as log:
            process = self.start("serve", "--port=0", *arguments, env=env, stdout=log, stderr=log)
        server = RunningServer(process, Path(log.name))
        try:
            eventually(lambda: process.poll() is not None or "is running at" in server.output)
            assert process.poll() is None, server.output
            yield server
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=PATIENCE)
            # pytest shows this when the test fails.
            print(server.output)

    def processes(self):
        """Every live process that this site's commands started, orphans included."""
        return [process for process in psutil.process_iter() if self._owns(process)]

    def database_processes(self):
        return [process for process in self.processes() if _is_postgres(process)]

    def postmaster(self):
        return psutil.Process(
            int((Layout(self.home).data / "postmaster.pid").read_text().split()[0])
        )

    def _owns(self, process):
        try:
            if process.pid == os.getpid() or process.status() == psutil.STATUS_ZOMBIE:
                return False
            if _is_postgres(process):
                return Layout(self.home).label in " ".join(process.cmdline())
            return Path(process.cwd()) == self.folder
        except psutil.Error:
            return False


@dataclass
class RunningServer:
    process: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text()

    @property
    def url(self):
        """With no slash at the end."""
        return re.search(r"is running at (\S+)/", self.output)[1]

    @property
    def setup_link(self):
        match = re.search(r"one-time link: (\S+)", self.output)
        return match and match[1]

    def get(self, path, headers=None):
        """The response, whatever its status."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        request = urllib.request.Request(self.url + path, headers=headers or {})
        try:
            return opener.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as response:
            return response


def _is_inherited(name):
    if name == "PYTHONDONTWRITEBYTECODE":
        # Each of some hundred processes would compile the whole project again.
        return False
    ours = name.startswith(("LOREWELL_", "DJANGO_", "XDG_")) or name == "DATABASE_URL"
    return not ours or name == "LOREWELL_CONDA_CHANNEL"


def _is_postgres(process):
    try:
        return process.name() == "postgres"
    except psutil.Error:
        return False
