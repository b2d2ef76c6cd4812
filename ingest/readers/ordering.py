"""Reading order: in each folder its index, then stated positions, then names in natural order."""

import math
import posixpath
import re
from collections.abc import Iterable, Mapping

from ingest.readers.file_types import is_index
from ingest.readers.frontmatter import Frontmatter

_NaturalKey = list[tuple[str, int]]


def stated_position(frontmatter: Frontmatter) -> float | None:
    text = frontmatter.text("nav_order", "sidebar_position", "weight")
    return float(text) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", text) else None


def in_reading_order(paths: Iterable[str], positions: Mapping[str, float]) -> list[str]:
    """A folder takes the position that its index states."""
    folders = {posixpath.dirname(path): at for path, at in positions.items() if is_index(path)}
    known = {**folders, **positions}

    def key(path: str) -> list[tuple[bool, float, bool, _NaturalKey, str]]:
        names = path.split("/")
        return [
            (
                not (is_index(name) and depth == len(names)),
                known.get("/".join(names[:depth]), math.inf),
                name.startswith("."),
                _natural(posixpath.splitext(name)[0] if depth == len(names) else name),
                name,
            )
            for depth, name in enumerate(names, start=1)
        ]

    return sorted(paths, key=key)


def _natural(name: str) -> _NaturalKey:
    pieces = re.findall(r"(\D*)(\d{0,30})", name.casefold())
    return [(text, int(number or -1)) for text, number in pieces]
