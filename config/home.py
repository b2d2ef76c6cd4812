"""Where a site keeps its data, and where downloads are shared between sites."""

import os
import secrets
import tempfile
from pathlib import Path

from config.errors import StartupError
from config.locks import exclusive_lock


def home_folder() -> Path:
    chosen = _path_setting("LOREWELL_HOME")
    return chosen or _user_folder("XDG_DATA_HOME", ".local/share") / "lorewell"


def cache_folder() -> Path:
    if chosen := _path_setting("LOREWELL_CACHE"):
        return chosen
    if os.geteuid() == 0:
        # PostgreSQL runs under another user id, which cannot enter root's own folders.
        return Path("/var/cache/lorewell")
    return _user_folder("XDG_CACHE_HOME", ".cache") / "lorewell"


def secret_key() -> str:
    """The site's signing key. The first call makes the home and the key."""
    if chosen := os.environ.get("LOREWELL_SECRET_KEY"):
        return chosen
    path = home_folder() / "secret-key"
    try:
        return _read_key(path) or _create_key(path)
    except OSError as error:
        raise unusable_home(error) from error


def make_home() -> Path:
    home = home_folder()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def unusable_home(error: OSError) -> StartupError:
    reason = "Not a directory" if isinstance(error, FileExistsError) else error.strerror
    return StartupError(
        f"Cannot use {error.filename or home_folder()} ({reason}). "
        "Set LOREWELL_HOME to a folder that you can write to."
    )


def _read_key(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return ""


def _create_key(path: Path) -> str:
    with exclusive_lock(make_home() / "secret-key.lock"):
        if not _read_key(path):
            # Readers take no lock, so the key appears whole or not at all.
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50) + "\n")
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
    return _read_key(path)


def _user_folder(variable: str, default: str) -> Path:
    return _path_setting(variable) or _absolute(f"~/{default}")


def _path_setting(name: str) -> Path | None:
    value = os.environ.get(name)
    return _absolute(value) if value else None


def _absolute(path: str) -> Path:
    try:
        return Path(path).expanduser().resolve()
    except (OSError, RuntimeError) as error:
        raise StartupError(
            f"Cannot locate {path}. Set LOREWELL_HOME and LOREWELL_CACHE to absolute paths."
        ) from error
