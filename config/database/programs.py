"""PostgreSQL's programs, downloaded once into a cache that every home shares."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from config.database.layout import MAJOR_VERSION
from config.errors import StartupError
from config.home import cache_folder
from config.locks import exclusive_lock
from kb.children import module_command, module_environment


def programs_folder() -> Path:
    prefix = cache_folder() / f"postgresql-{MAJOR_VERSION}-{platform.machine()}"
    try:
        if not _is_complete(prefix):
            _install_once(prefix)
    except OSError as error:
        raise StartupError(
            f"Cannot keep PostgreSQL in {prefix.parent} ({error.strerror}). "
            "Set LOREWELL_CACHE to a folder that you can write to."
        ) from error
    return prefix / "bin"


def _is_complete(prefix: Path) -> bool:
    # The programs have their prefix written into them, so a cache that was moved is of no use.
    marker = prefix / "installed-at"
    return marker.is_file() and os.fsdecode(marker.read_bytes()) == str(prefix)


def _install_once(prefix: Path) -> None:
    # Under root, another user id runs these programs.
    previous_umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with exclusive_lock(prefix.parent / "install.lock") as lock:
            if not _is_complete(prefix):
                shutil.rmtree(prefix, ignore_errors=True)
                _download(prefix, lock)
                (prefix / "installed-at").write_bytes(os.fsencode(prefix))
    finally:
        os.umask(previous_umask)


def _download(prefix: Path, lock: int) -> None:
    # A process of its own keeps the installer's threads out of this one, and can be interrupted.
    if sys.stderr.isatty():
        print(f"Downloading PostgreSQL {MAJOR_VERSION} and pgvector, once...", file=sys.stderr)
    result = subprocess.run(
        module_command("config.database.download", str(prefix)),
        env=module_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        pass_fds=[lock],
    )
    if result.returncode != 0:
        reason = result.stdout.strip() or f"the installer ended with status {result.returncode}"
        raise StartupError(
            f"Could not download PostgreSQL ({reason}). Check the network and try again, "
            "set LOREWELL_CONDA_CHANNEL to a mirror, or set DATABASE_URL to your own server."
        )
