"""An export's own data files, such as a dump or a channel's day: no page, and yet not left out."""

from collections.abc import Iterable
from typing import IO

from ingest.documents import FileVersion
from ingest.origins import Origin

# Readers also look into images and the like, only to pass them over.
_DATA = (".json", ".xml", ".properties")


class WatchedFiles:
    """An origin as a reader sees it. Notes in `containers` each data file that is read."""

    def __init__(self, origin: Origin, containers: set[str]) -> None:
        self.name, self.paths = origin.name, origin.paths
        self._origin, self._containers = origin, containers

    def read(self, path: str) -> bytes:
        self._note(path)
        return self._origin.read(path)

    def open(self, path: str) -> IO[bytes]:
        self._note(path)
        return self._origin.open(path)

    def history(self, path: str) -> Iterable[FileVersion]:
        return self._origin.history(path)

    def _note(self, path: str) -> None:
        if path.lower().endswith(_DATA) or len(self.paths) == 1:
            self._containers.add(path)
