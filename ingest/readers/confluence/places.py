"""Where the references in one page's storage format lead."""

import posixpath
import re
from dataclasses import dataclass, field

from bs4 import Tag
from bs4.element import PageElement

from ingest.readers.confluence.addresses import named_by
from ingest.readers.confluence.entities import Entity
from ingest.readers.confluence.graph import Graph
from ingest.readers.html.sources import Findings, is_outside, path_from
from ingest.readers.html.tree import Verbatim, attribute, element
from kb.markup.wikilinks import heading_slug, normal_name, parse_wikilink

_UNFIT_FOR_WIKILINK = re.compile(r"[\[\]|\\\n`<]")


def file_name(attachment: Entity) -> str:
    return attachment.get("title", "fileName")


def fit_for_path(name: str) -> str:
    return re.sub(r"[/\\\x00-\x1f]", "-", name)[:200].strip(". ") or "Untitled"


class Site:
    """Looks pages and files up as Confluence does: by space and title, in any letter case."""

    def __init__(self, graph: Graph, prefix: str, stored: dict[str, str]) -> None:
        self.graph, self.prefix = graph, prefix
        # The file in the export that holds each attachment, by its id.
        self.stored = stored
        self._titled = {
            (page.kind, graph.space_key(page).casefold(), page.get("title").casefold()): page
            for page in graph.pages.values()
        }
        self._files = {
            owner: {
                file_name(one): f"{prefix}attachments/{one.id}/{fit_for_path(file_name(one))}"
                for one in attachments
                if one.id in stored
            }
            for owner, attachments in graph.attachments.items()
        }

    def key(self, page: Entity) -> str:
        return self.prefix + page.id

    def titled(self, space_key: str, title: str, kind: str = "Page") -> Entity | None:
        if not title:
            spaces = (s for s in self.graph.spaces.values() if s.get("key") == space_key)
            return next((self.graph.pages.get(space.get("homePage")) for space in spaces), None)
        names = ((one, space_key.casefold(), title.casefold()) for one in (kind, "BlogPost"))
        return next((self._titled[name] for name in names if name in self._titled), None)

    def files_of(self, page: Entity | None) -> dict[str, str]:
        """By name, the path that each is stored under. In the export they have only numbers."""
        return self._files.get(page.id, {}) if page else {}


@dataclass
class Places:
    site: Site
    page: Entity
    findings: Findings = field(default_factory=Findings)
    _written: set[str] = field(default_factory=set)
    _meanings: dict[str, str | None] = field(default_factory=dict)

    def page_named(self, reference: Tag | None) -> Entity | None:
        """By an `ri:page`, `ri:blog-post`, `ri:space` or `ri:content-entity`; else this page."""
        if reference is None:
            return self.page
        if content_id := attribute(reference, "ri:content-id"):
            return self.site.graph.pages.get(content_id)
        kind = "BlogPost" if reference.name == "ri:blog-post" else "Page"
        space_key = attribute(reference, "ri:space-key") or self.site.graph.space_key(self.page)
        return self.site.titled(space_key, attribute(reference, "ri:content-title"), kind)

    def link_to_page(
        self, page: Entity | None, title: str, *label: PageElement | str, anchor: str = ""
    ) -> PageElement:
        """A wiki link where the title and label fit in one."""
        key = self.site.key(page) if page else None
        name = self._unique(" ".join(title.split()) or "Untitled", key)
        text = " ".join("".join(p for p in label if isinstance(p, str)).split())
        destination = f"{name}#{anchor}" if anchor else name
        target = parse_wikilink(destination)[0]
        is_plain = all(isinstance(part, str) for part in label) and len(destination + text) < 1000
        fits = target.key.startswith("name:") and (target.written, target.anchor) == (name, anchor)
        if is_plain and fits and not _UNFIT_FOR_WIKILINK.search(destination + text):
            self.findings.targets[name] = key
            return Verbatim(f"[[{destination}{f'|{text}' * (text not in ('', destination))}]]")
        path = self._unique(f"{fit_for_path(name)}.md", key)
        address = self._address(path, key, heading_slug(anchor))
        return element("a", *(label or [title]), href=address)

    def file_address(self, name: str, owner: Entity | None) -> str:
        path = self.site.files_of(owner).get(name)
        return self._address(self._unique(f"attachments/{fit_for_path(name)}", path), path)

    def address_of(self, address: str) -> str:
        """For an address that the page's author typed or pasted."""
        if address in self._written:
            return address
        if named := named_by(address):
            page = self.site.graph.pages.get(named.page_id)
            page = page or self.site.titled(named.space_key, named.title)
            if named.file_name in self.site.files_of(page):
                return self.file_address(named.file_name, page)
            if page and not named.file_name:
                key, fragment = self.site.key(page), address.partition("#")[2]
                path = self._unique(f"{fit_for_path(page.get('title'))}.md", key)
                return self._address(path, key, fragment)
        if is_outside(address):
            return address
        # No relative link may reach a file of the export: entities.xml holds password hashes.
        return self._address(self._unique(path_from("", address).lstrip("/"), None), None)

    def _address(self, path: str, target: str | None, fragment: str = "") -> str:
        self._written.add(address := self.findings.address(path, target, fragment))
        return address

    def _unique(self, written: str, target: str | None) -> str:
        """Two spaces, or two pages' attachments, may use one name."""
        stem, suffix = posixpath.splitext(written)
        name, number = written, 1
        while self._meanings.setdefault(normal_name(name), target) != target:
            number += 1
            name = f"{stem} ({number}){suffix}"
        return name
