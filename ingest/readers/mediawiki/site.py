"""What converting one page must know of all the others: names, redirects and templates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ingest.documents import Files
from ingest.readers.mediawiki.dump import DumpPage, SiteInfo, read_pages
from ingest.readers.mediawiki.preprocessor import Node, preprocess
from ingest.readers.mediawiki.titles import FILE, INTERFACE, TEMPLATE, USER, Title, Titles
from ingest.readers.wikimarkup.draft import without_controls
from kb.errors import InvalidInput

MAX_TEMPLATE_CHARACTERS = 50_000_000
_MAX_REDIRECT_STEPS = 10
# Each level of pages that include other pages costs one more reading of the dump.
_MAX_INCLUSION_LEVELS = 3
_MAX_PARSED_TEMPLATES = 500
_REDIRECT = re.compile(r"\s*#(\w+)\s*+:?\s*+\[\[([^\[\]|\n]+)")
_CALLED_PAGE = re.compile(r"\{\{\s*+([^{}|#:/\n]{0,60}+[:/][^{}|#\n]{1,255})")
_SCRIPTS = {"javascript", "css", "sanitized-css", "scribunto"}


@dataclass(frozen=True)
class Entry:
    title: Title
    key: str
    # Which dump, and which page in it: a title may be in several.
    place: tuple[str, int]
    freshness: tuple[float, int]
    # As written, with any section.
    redirect: str
    # Why it is not imported, or "".
    fault: str


class Site:
    def __init__(self, info: SiteInfo, *, folder: str = "") -> None:
        self.titles = Titles(info)
        # Keeps its paths and keys apart from those of other wikis in the source.
        self.folder = folder
        self.entries: dict[str, Entry] = {}
        self.aliases: dict[str, list[str]] = defaultdict(list)
        # The paths of uploaded files, by name.
        self.files: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._characters = 0
        self._called: set[str] = set()
        self._keys: set[str] = set()
        self._parsed: dict[str, list[Node]] = {}

    def index(self, files: Files, dumps: list[str]) -> None:
        for place, page in _pages_in(files, dumps):
            self._add(place, page)
        for entry in self.entries.values():
            if (final := self.follow(entry.title)[0]) and final is not entry:
                self.aliases[final.key].append(entry.title.full)
        for _ in range(_MAX_INCLUSION_LEVELS):
            called = (self.follow(self.titles.of_page(name))[0] for name in self._called)
            wanted = {e.place: e for e in called if e and e.title.full not in self._texts}
            for place, page in _pages_in(files, dumps if wanted else []):
                if place in wanted:
                    self._keep_text(wanted[place].title, _text_of(page))

    def follow(self, title: Title) -> tuple[Entry | None, str]:
        """The page that a title leads to, and the section that a redirect on the way names.

        A redirect that leads nowhere is a page of its own.
        """
        first = entry = self.entries.get(title.full)
        section = ""
        for _ in range(_MAX_REDIRECT_STEPS):
            if entry is None or not entry.redirect:
                break
            name, _, anchor = entry.redirect.partition("#")
            target = self.titles.of_link(name, on=entry.title)
            entry, section = self.entries.get(target.full if target else ""), section or anchor
        return (entry, section) if entry and not (entry.redirect or entry.fault) else (first, "")

    def transcluded(self, title: Title) -> list[Node] | None:
        entry = self.follow(title)[0]
        if entry is None or entry.redirect or (name := entry.title.full) not in self._texts:
            return None
        if name not in self._parsed:
            if len(self._parsed) >= _MAX_PARSED_TEMPLATES:
                self._parsed.clear()
            self._parsed[name] = preprocess(without_controls(self._texts[name]), included=True)
        return self._parsed[name]

    def path_of(self, title: Title) -> str:
        namespace = self.titles.namespace_name(title.namespace)
        steps = (_as_step(step) for step in (namespace, f"{title.name}.wiki") if step)
        return self.folder + "/".join(steps)

    def upload_path(self, title: Title) -> str:
        return f"{self.folder}images/{_as_step(title.name)}"

    def _add(self, place: tuple[str, int], page: DumpPage) -> None:
        title, text = self.titles.of_page(page.title), _text_of(page)
        date = page.revisions.newest.stamp.date if page.revisions.newest else None
        freshness = (date.timestamp() if date else 0, page.revisions.count)
        rival = self.entries.get(title.full)
        if rival and rival.freshness > freshness:
            return
        # The id outlives a page's move, but a dump made by hand may lack it or repeat it.
        key = rival.key if rival else f"{self.folder}page/{page.id}"
        if not rival and (not page.id or key in self._keys):
            key = f"{self.folder}title/{title.full}"
        self._keys.add(key)
        redirect = redirect_in(text, is_certain=page.is_redirect) or page.redirect
        entry = Entry(title, key, place, freshness, redirect, _fault(title, page))
        self.entries[title.full] = entry
        if page.upload and title.namespace == FILE:
            self.files[title.name] = self.upload_path(title)
        if title.namespace == TEMPLATE and not entry.fault:
            self._keep_text(title, text)
        for name in _CALLED_PAGE.findall(text) if title.namespace != TEMPLATE else ():
            self._note_call(name, title)

    def _note_call(self, name: str, caller: Title) -> None:
        if title := self.titles.of_link(name, on=caller, default=TEMPLATE):
            self._called.add(title.full)

    def _keep_text(self, title: Title, text: str) -> None:
        self._characters += len(text)
        if self._characters <= MAX_TEMPLATE_CHARACTERS:
            self._texts[title.full] = text
            for name in _CALLED_PAGE.findall(text):
                self._note_call(name, title)


def redirect_in(text: str, *, is_certain: bool = False) -> str:
    """The word is translated, so any will do where the dump says that this is a redirect."""
    found = _REDIRECT.match(text)
    return found[2] if found and (is_certain or found[1].lower() == "redirect") else ""


def _pages_in(files: Files, dumps: list[str]) -> Iterator[tuple[tuple[str, int], DumpPage]]:
    for path in dumps:
        # The reading that converts the pages reports the damage.
        with suppress(InvalidInput):
            for number, page in enumerate(read_pages(files, path)):
                yield (path, number), page


def _text_of(page: DumpPage) -> str:
    return page.revisions.newest.text if page.revisions.newest else ""


def _fault(title: Title, page: DumpPage) -> str:
    # Dumps before schema 0.8 name no content model.
    is_named_as_script = title.namespace in (USER, INTERFACE) and title.name.endswith(
        (".js", ".css")
    )
    if page.is_damaged:
        return "Its part of the dump is not well-formed XML."
    if not title.name:
        return "The page has no title."
    if page.model.lower() in _SCRIPTS or (not page.model and is_named_as_script):
        return "A script or style sheet of the old wiki, not a page."
    return "" if page.revisions.newest else "The dump holds no text for this page."


def _as_step(name: str) -> str:
    return name.replace("/", "%2F")
