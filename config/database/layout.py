"""The managed database's names and files."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

MAJOR_VERSION = 18
DATABASE_NAME = "lorewell"
ROLE = "lorewell"
# Only names the socket file: the server opens no TCP port.
PORT = 5432
SOCKET_NAME = f".s.PGSQL.{PORT}"
_LONGEST_SOCKET_PATH = 100


@dataclass(frozen=True)
class Layout:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "database"

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    @property
    def control_lock(self) -> Path:
        """Held to join, leave, start or stop."""
        return self.folder / "control.lock"

    @property
    def users_lock(self) -> Path:
        """Shared by the processes that need the server."""
        return self.folder / "users.lock"

    @property
    def server_lock(self) -> Path:
        """Inherited by every PostgreSQL process, so it is free only when all have ended."""
        return self.folder / "server.lock"

    @property
    def label(self) -> str:
        """Tells this home's server from any other, in process titles."""
        return "lorewell-" + hashlib.sha256(os.fsencode(self.home)).hexdigest()[:16]

    @property
    def socket_folder(self) -> Path:
        """The data folder, which holds the socket, or a short link to it."""
        path = str(self.data / SOCKET_NAME)
        # libpq reads a comma as the start of another host.
        if path.isascii() and "," not in path and len(path) <= _LONGEST_SOCKET_PATH:
            return self.data
        # Not TMPDIR, which may be long too, and may differ between two commands.
        return Path(f"/tmp/lorewell-{os.geteuid()}") / self.label
