"""Which file a link means in Obsidian: by name or any end of a path, in any letter case."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ingest.readers.addresses import is_within, joined


class Names:
    def __init__(self, paths: Iterable[str], *, root: str = "") -> None:
        self._root = root
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            self._by_name[_folded(posixpath.basename(path))].append(path)

    def find(self, written: str, page: str) -> str | None:
        written = written.strip().replace("\\", "/")
        return self._find(f"{written}.md", page) or self._find(written, page)

    def _find(self, written: str, page: str) -> str | None:
        folder = posixpath.dirname(page)
        beside = joined(folder, written, root=self._root)
        from_root = joined(self._root, written, root=self._root)
        named = self._by_name.get(_folded(posixpath.basename(written)), [])
        for wanted in (beside, from_root) if written.startswith(".") else (from_root, beside):
            if same := [path for path in named if _folded(path) == _folded(wanted)]:
                return wanted if wanted in same else same[0]
        ending = [path for path in named if _folded(f"/{path}").endswith(_folded(f"/{written}"))]
        return min(ending, key=lambda path: (not is_within(folder, path), len(path)), default=None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
