"""Runs PostgreSQL's programs in a data folder, as that folder's owner.

PostgreSQL refuses to run as root, and no other user can walk down to a home under /root or in a
private temporary folder. So root enters the data folder first and only then changes user, and
PostgreSQL is given /proc/self/cwd, a path to it that passes through none of its parents. This
needs no namespace, no extra capability and no change to anyone's permissions.
"""

import os
import pwd
import subprocess
from pathlib import Path
from typing import IO

from config.database.programs import programs_folder
from config.errors import StartupError

_WORKING_FOLDER = Path("/proc/self/cwd")
# Neither Debian nor systemd hands these out.
_SPARE_USER_IDS = range(65520, 65532)


def is_root() -> bool:
    return os.geteuid() == 0


def launch(
    program: str,
    *arguments: str,
    data: Path,
    output: IO[bytes],
    lock: int,
    stdin: int | None = None,
) -> subprocess.Popen[bytes]:
    path = programs_folder() / program
    owner = data.stat()
    data_path = _WORKING_FOLDER if is_root() and _WORKING_FOLDER.exists() else data
    try:
        return subprocess.Popen(
            [path, *arguments],
            cwd=data,
            env={"PGDATA": str(data_path), "PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
            stdin=stdin or subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[lock],
            # The server is shared: Ctrl-C on the command that started it must not reach it.
            start_new_session=True,
            umask=0o077,
            user=owner.st_uid if is_root() else None,
            group=owner.st_gid if is_root() else None,
            extra_groups=[] if is_root() else None,
        )
    except OSError as error:
        raise StartupError(
            f"Cannot run {path} ({error.strerror}). "
            "Set LOREWELL_CACHE to a folder from which every user can run programs."
        ) from error


def give_to_nobody(folder: Path) -> None:
    """initdb, unlike the server, insists on a user that has a name."""
    account = next((account for account in pwd.getpwall() if account.pw_name == "nobody"), None)
    if account is None:
        raise _no_other_user('there is no user named "nobody"')
    _give(folder, account.pw_uid, account.pw_gid)


def give_to_spare_user(folder: Path) -> None:
    """Other services run as "nobody". An id that has no account keeps the data from them."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    spare = next((number for number in _SPARE_USER_IDS if number not in taken), None)
    if spare is None:
        raise _no_other_user("no spare user id is left")
    _give(folder, spare, spare)


def _give(folder: Path, user: int, group: int) -> None:
    try:
        # The folder itself comes last, so its owner shows that the whole change was made.
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, user, group, follow_symlinks=False)
    except OSError as error:
        raise _no_other_user(f"{folder} cannot be given to another user") from error


def _no_other_user(reason: str) -> StartupError:
    return StartupError(
        f"PostgreSQL cannot run as root, and {reason}. "
        "Run Lorewell as an ordinary user, or set DATABASE_URL."
    )
