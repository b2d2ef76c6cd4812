"""Makes the data folder, whole or not at all."""

import locale
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from config.database.launch import give_to_nobody, give_to_spare_user, is_root, launch
from config.database.layout import DATABASE_NAME, ROLE, Layout
from config.database.server_log import failure, fresh_log


def syncs_to_disk() -> bool:
    return os.environ.get("LOREWELL_FSYNC", "").lower() != "off"


def create_data_folder(layout: Layout, lock: int) -> None:
    for abandoned in layout.folder.glob("draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=layout.folder))
    if is_root():
        give_to_nobody(draft)
    _run(layout, draft, lock, ["initdb", *_initdb_options()])
    _run(
        layout,
        draft,
        lock,
        ["postgres", "--single", "-c", "exit_on_error=on", *sync_options(), "postgres"],
        script=f"CREATE DATABASE {DATABASE_NAME}\n",
    )
    if is_root():
        give_to_spare_user(draft)
    draft.rename(layout.data)


def sync_options() -> list[str]:
    return [] if syncs_to_disk() else ["-c", "fsync=off"]


def _initdb_options() -> list[str]:
    return [
        f"--username={ROLE}",
        # Whoever can reach the socket can already read the files beside it.
        "--auth-local=trust",
        "--auth-host=reject",
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
        f"--lc-ctype={_unicode_ctype()}",
        *([] if syncs_to_disk() else ["--no-sync"]),
    ]


def _unicode_ctype() -> str:
    """pg_trgm asks the C library which characters are letters, whatever the locale provider."""
    previous = locale.setlocale(locale.LC_CTYPE)
    for name in ("C.UTF-8", "en_US.UTF-8"):
        try:
            locale.setlocale(locale.LC_CTYPE, name)
        except locale.Error:
            continue
        locale.setlocale(locale.LC_CTYPE, previous)
        return name
    return "C"


def _run(layout: Layout, draft: Path, lock: int, command: list[str], script: str = "") -> None:
    with fresh_log(layout) as log:
        process = launch(*command, data=draft, output=log, lock=lock, stdin=subprocess.PIPE)
    try:
        process.communicate(script.encode())
    finally:
        process.terminate()
        process.wait()
    if process.returncode != 0:
        raise failure(layout, "could not be set up")
