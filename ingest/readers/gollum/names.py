"""Gollum's rules for what a written name means."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from ingest.readers.addresses import joined
from ingest.readers.gollum.markups import markup_of

_WIKI_ADDRESS = re.compile(
    r"(?:https?://(?:www\.)?(?:github|gitlab)\.[\w.-]+)?/(?P<repository>[\w.-]+/[\w.-]+)"
    r"/(?:wiki|-/wikis)(?:/(?P<name>[^\s?#]*))?(?:#(?P<anchor>\S*))?"
    r"|https?://raw\.github(?:usercontent)?\.com/wiki/(?P<of_file>[\w.-]+/[\w.-]+)/(?P<file>[^\s?#]+)"
)
_ANCHOR_PREFIX = re.compile(r"^(?:user-content-|wiki-)+")
ADDRESS = re.compile(
    r"(?:https?://|(?<=\]\()/(?=[\w.-]+/[\w.-]+/wiki))"
    r"(?:[^\s<>()\[\]|\"'\0]|\([^\s()]*\))*(?<![.,;:!?*_])"
)


@dataclass(frozen=True)
class Page:
    title: str
    headings: tuple[str, ...] = ()


@dataclass
class Names:
    """Finds a page or file as Gollum does: spaces match hyphens, and case and folder may differ."""

    paths: frozenset[str]
    pages: Mapping[str, Page]
    # The path that each former name now has.
    redirects: Mapping[str, str] = field(default_factory=dict)
    # Such as "team/project": links to its wiki by address are links within this one.
    repository: str = ""

    def __post_init__(self) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.paths, key=lambda path: (path.count("/"), path)):
            for name in {
                _comparable(posixpath.basename(path)),
                _comparable(_stem(posixpath.basename(path))),
            }:
                self._by_name[name].append(path)
        self._moved = {_comparable(_stem(old)): new for old, new in self.redirects.items()}

    def find(self, written: str, *, on: str) -> str | None:
        name = unicodedata.normalize("NFC", written.strip()).rstrip("/")
        # GitHub serves a wiki under /wiki/, and its home page as /wiki itself.
        for spelling in (name, re.sub(r"^(?:\.{0,2}/)*wiki(?:/|$)", "/", name)):
            if found := self._find(spelling if spelling.strip("/.") else "/Home", on):
                return found
        return self._find(name.replace("/", "-"), on) or self._moved.get(_comparable(name))

    def at_address(self, url: str) -> tuple[str, str] | None:
        """The path and anchor, if this is the address of something in this wiki."""
        repository, name, anchor = _read_address(url)
        path = repository and repository == self.repository and self.find(f"/{name}", on="")
        return (path, anchor) if path else None

    def section(self, path: str | None, anchor: str) -> str:
        """The heading that an anchor stands for. Each markup spells anchors in its own way."""
        bare = _ANCHOR_PREFIX.sub("", unquote(anchor).strip())
        headings = self.pages[path].headings if path and path in self.pages and bare else ()
        return next((heading for heading in headings if _letters(heading) == _letters(bare)), bare)

    def own_repository(self, texts: Iterable[str], source_name: str) -> str:
        """The files do not say where they were served, but the addresses in them suggest it."""
        named: dict[str, set[str]] = defaultdict(set)
        for repository, name, _ in (_read_address(u) for t in texts for u in ADDRESS.findall(t)):
            named[repository].add(name)
        named.pop("", None)
        own = source_name.lower().removesuffix(".git").removesuffix(".wiki").rpartition("/")[2]
        found = {
            repository: {self.find(f"/{name}", on="") for name in names - {"", "Home"}} - {None}
            for repository, names in named.items()
        }
        likely = [
            repository
            for repository, pages in found.items()
            if repository.endswith(f"/{own}") or 3 * len(pages) >= max(6, len(named[repository]))
        ]
        return max(likely, key=lambda repository: len(found[repository]), default="")

    def _find(self, name: str, on: str) -> str | None:
        candidates = self._by_name.get(_comparable(posixpath.basename(name)), [])
        wanted = [joined(posixpath.dirname(on), name), joined("", name)]
        for spell in (str, _hyphenated, _comparable):
            for place in map(spell, wanted):
                for path in candidates:
                    if place in (spell(path), spell(_stem(path))):
                        return path
        # GitHub finds a page in any folder.
        return next((path for path in candidates if "/" not in name.strip("./")), None)


def title_of(path: str) -> str:
    """GitHub writes a title's own hyphen as U+2010, since a plain one stands for a space."""
    name = _stem(posixpath.basename(path)).removeprefix("_")
    return " ".join(name.replace("-", " ").replace("\u2010", "-").split()) or path


def _read_address(url: str) -> tuple[str, str, str]:
    found = _WIKI_ADDRESS.fullmatch(url)
    if not found:
        return "", "", ""
    repository = found["repository"] or found["of_file"]
    return repository.lower(), unquote(found["name"] or found["file"] or ""), found["anchor"] or ""


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0] if markup_of(path) else path


def _hyphenated(name: str) -> str:
    return re.sub(r"[\s\u2010]", "-", name)


def _comparable(name: str) -> str:
    return _hyphenated(name).casefold().lstrip("/")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"\.[2-7][0-9A-F]", "", text)).casefold()
