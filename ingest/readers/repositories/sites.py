"""What a documentation site adds to the plain reading of its files."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from ingest.documents import Document, Skipped, TextFile
from ingest.readers.addresses import linked_paths
from ingest.readers.file_types import is_index


@dataclass
class NavEntry:
    """A page, or a section that only has a title."""

    path: str = ""
    title: str = ""
    children: list["NavEntry"] = field(default_factory=list)


@dataclass
class Inclusions:
    # Files whose text some page shows, wholly or in part.
    used: set[str] = field(default_factory=set)
    # From a file that is shown whole to the first page that shows it.
    whole: dict[str, str] = field(default_factory=dict)

    def add(self, path: str, *, page: str, is_whole: bool) -> None:
        self.used.add(path)
        if is_whole:
            self.whole.setdefault(path, page)


@dataclass
class Site:
    """Some files as Markdown, and what a site's own rules add once they have been read."""

    texts: list[TextFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # By path, where the site and not the text gives the title.
    titles: dict[str, str] = field(default_factory=dict)
    # Files to store whether or not a page links to them, and files to keep as evidence.
    attached: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    inclusions: Inclusions = field(default_factory=Inclusions)
    # Each of its files is a page, even one that another includes.
    is_published: bool = False
    finish: Callable[[dict[str, Document]], None] = lambda pages: None

    @property
    def paths(self) -> set[str]:
        return {file.path for file in self.texts} | {item.path for item in self.skipped}


def apply_navigation(home: NavEntry, pages: dict[str, Document], *, folder: str) -> None:
    """Places `pages` under the home page, and adds a folder page for each section.

    A page that is listed twice stays where it is listed first.
    """
    seen = {home.path}

    def place(parent: Document, entries: list[NavEntry]) -> None:
        for position, entry in enumerate(entries):
            if entry.path in seen or not any(path not in seen for path in _paths(entry, pages)):
                place(parent, entry.children if entry.path in seen else [])
                continue
            page = pages.get(entry.path) or _section(f"{parent.key}#{entry.title}", entry, folder)
            seen.add(page.key)
            pages[page.key] = replace(page, parent_key=parent.key, position=position)
            place(page, entry.children)

    if home.path not in pages and any(_paths(home, pages)):
        top = _section(f"{folder}/#", home, folder)
        pages[top.key] = replace(top, parent_key="")
        place(top, home.children)
    elif home.path in pages:
        place(pages[home.path], home.children)
    _place_unlisted(pages, seen - {home.path})


def _place_unlisted(pages: dict[str, Document], placed: set[str]) -> None:
    """Under its folder's index, where the navigation has taken that index elsewhere."""
    indexes = {
        posixpath.dirname(key): key for key in sorted(placed) if is_index(key) and "#" not in key
    }
    for position, (key, page) in enumerate(pages.items(), start=len(placed)):
        parent = indexes.get(posixpath.dirname(page.path))
        if parent and page.parent_key is None and page.kind != "instruction":
            pages[key] = replace(page, parent_key=parent, position=position)


def _paths(entry: NavEntry, pages: dict[str, Document]) -> Iterator[str]:
    if entry.path in pages:
        yield entry.path
    for child in entry.children:
        yield from _paths(child, pages)


def _section(key: str, entry: NavEntry, folder: str) -> Document:
    return Document(
        key=key,
        path=f"{folder}/#{entry.title}".lstrip("/"),
        kind="index",
        title=entry.title or "Section",
        body="",
        fields={"folder": True},
    )


def map_links(page: Document, meant: Callable[[str], str | None]) -> Document:
    """Records the file that each relative link means, where the site's rules find one."""
    found = {
        written: path for written in sorted(linked_paths(page.body)) if (path := meant(written))
    }
    return replace(page, targets={**page.targets, **found})
