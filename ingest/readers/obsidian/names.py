"""Which file a link means in Obsidian: by name or any end of a path, in any letter case."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ingest.readers.addresses import is_within, joined, linked_paths
from kb.markup.wikilinks import WIKILINK, parse_wikilink


class Names:
    def __init__(self, paths: Iterable[str], *, root: str = "") -> None:
        self._root = root
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            self._by_name[_folded(posixpath.basename(path))].append(path)

    def targets_in(self, text: str, page: str) -> dict[str, str]:
        """A name that no file has is left out: it may be an alias, or a page of the space."""
        names = {parse_wikilink(inside)[0].written for inside in WIKILINK.findall(text)}
        return {
            written: path
            for written in sorted(filter(None, names | linked_paths(text)))
            if (path := self.find(written, page) or self.find(written.partition("#")[0], page))
        }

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
