"""What an export's file names say: each page's id, its parent, and where links lead."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from ingest.documents import Files
from ingest.readers.html.sources import Findings, is_outside, path_from

_FILE = re.compile(r"(?:(.*?) )?([0-9a-f]{32})(_all)?\.(md|html|csv)", re.IGNORECASE | re.DOTALL)
# A folder has its page's whole id, or the id's two ends where titles repeat, or none.
_FOLDER = re.compile(r"(.*?)(?: ?([0-9a-f]{32})| ([0-9a-f]{4})-([0-9a-f]{4}))?", re.DOTALL)
_WRAPPERS = re.compile(r"(?:(?:[0-9a-f-]{36}_)?Export(?:Block)?-[0-9a-f-]{36}[^/]*/)*")
_ON_NOTION = re.compile(r"(?:https?://(?:[\w-]+\.)?notion\.(?:so|site|com))?/", re.IGNORECASE)
_ID_IN_ADDRESS = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?=$|/$)")


@dataclass
class Entry:
    """A page or a database, with all the files that bear its id; or a folder that has neither."""

    key: str
    name: str
    folder: str
    page: str = ""
    # A database's files, the one with every row and column first.
    tables: list[str] = field(default_factory=list)
    parent_key: str = ""

    @property
    def path(self) -> str:
        return self.page or next(iter(self.tables), posixpath.join(self.folder, self.name))


def is_export(files: Files, suffixes: tuple[str, ...]) -> bool:
    """Most of its documents are named as Notion names them."""
    names = [posixpath.basename(path).lower() for path in files.paths]
    documents = [n for n in names if n.endswith((".md", ".html", ".csv")) and n != "index.html"]
    named = [found for name in documents if (found := _FILE.fullmatch(name)) and found[1]]
    return any(found[4] in suffixes for found in named) and 2 * len(named) >= len(documents)


def _unwrapped(path: str) -> str:
    """The parts of a large export may each have a folder of their own around them."""
    return _WRAPPERS.sub("", path, count=1)


class Workspace:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = {_unwrapped(path): path for path in paths}
        self._folders = {posixpath.dirname(path) for path in self._paths}
        self.entries: dict[str, Entry] = {}
        # Pages that the export holds twice.
        self.repeats: list[str] = []
        self.sitemap = self._paths.get("index.html", "")
        for short, path in self._paths.items():
            self._add(short, path)
        self._named: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            self._named[entry.folder, entry.name.strip()].append(entry)
        for entry in list(self.entries.values()):
            entry.parent_key = self._owner_of(entry.folder)
        self.children: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            self.children[entry.parent_key].append(entry)

    def address_of(self, address: str, *, page: str, findings: Findings) -> str:
        if _ON_NOTION.match(address):
            entry = self.entries.get(_id_in(address))
            if entry:
                return findings.address(posixpath.basename(entry.path), entry.key)
            return address if is_outside(address) else f"https://www.notion.so{address}"
        if is_outside(address) or address.startswith("#"):
            return address
        # Notion leaves "#" and "?" in a file's name as they are.
        whole = address.replace("#", "%23").replace("?", "%3F")
        target = self.target_of(page, whole)
        written = whole if target else re.split("[?#]", address)[0]
        return findings.address(unquote(written), target or self.target_of(page, written))

    def target_of(self, page: str, address: str) -> str | None:
        """A page is found by its id, wherever the link expects it."""
        path = path_from(_unwrapped(page), address)
        found = _FILE.fullmatch(posixpath.basename(path))
        if found and found[2].lower() in self.entries:
            return found[2].lower()
        return self._paths.get(path) or self._paths.get(path_from("", address))

    def _add(self, short: str, path: str) -> None:
        folder, name = posixpath.split(short)
        if found := _FILE.fullmatch(name):
            key = found[2].lower()
            entry = self.entries.setdefault(key, Entry(key, found[1] or "", folder))
            if found[4].lower() == "csv":
                entry.tables.insert(0 if found[3] else len(entry.tables), path)
            elif entry.page:
                self.repeats.append(path)
            else:
                entry.page = path
        elif name.lower().endswith(".md"):
            self.entries[path] = Entry(path, name[:-3], folder, page=path)

    def _owner_of(self, folder: str) -> str:
        if not folder:
            return ""
        above, whole_name = posixpath.split(folder)
        found = _FOLDER.fullmatch(whole_name)
        name, key, start, end = found.groups("") if found else (whole_name, "", "", "")
        if key in self.entries:
            return key
        beside = [] if key else self._named.get((above, name.strip()), [])
        fitting = [one for one in beside if one.key.startswith(start) and one.key.endswith(end)]
        if owners := fitting or self._named.get((above, whole_name.strip())):
            return self._without_own_folder(owners).key
        key = key or f"{folder}/"
        if key not in self.entries:
            self.entries[key] = Entry(key, name, above, parent_key=self._owner_of(above))
        return key

    def _without_own_folder(self, namesakes: list[Entry]) -> Entry:
        """Of pages with one title, the plain folder is that of the one with no marked folder."""
        for entry in namesakes[:-1]:
            marked = posixpath.join(entry.folder, f"{entry.name} {entry.key[:4]}-{entry.key[-4:]}")
            if marked not in self._folders:
                return entry
        return namesakes[-1]


def _id_in(address: str) -> str:
    """A row that is open over its database is named by `p`."""
    path, _, query = address.partition("#")[0].partition("?")
    peeked = re.search(r"(?:^|&)p=([0-9a-f]{32})", query)
    found = _ID_IN_ADDRESS.search(peeked[1] if peeked else path.lower())
    return found[0].replace("-", "") if found else ""
