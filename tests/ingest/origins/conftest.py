import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def empty_home(tmp_path_factory, monkeypatch):
    """Keeps the developer's git settings and credentials out of the tests."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def write(tmp_path):
    def write_files(files):
        folder = tmp_path / "wiki"
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        return folder

    return write_files


@pytest.fixture
def git():
    def run(folder, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        environment = {
            k: v for k, v in os.environ.items() if k not in {"GIT_DIR", "GIT_INDEX_FILE"}
        }
        command = ["git", *identity, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return done.stdout.decode().strip()

    return run


@pytest.fixture
def repository(write, git):
    folder = write({"AGENTS.md": "Rules", "docs/a.md": "First", ".gitignore": "build/\n*.tmp.md\n"})
    (folder / "CLAUDE.md").symlink_to("AGENTS.md")
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    return folder
