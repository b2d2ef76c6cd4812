"""What must be known of a whole HTML export before any one page can be converted."""

import html
import posixpath
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote

from ingest.documents import Files
from ingest.readers.confluence.addresses import Named, named_by
from ingest.readers.confluence.places import fit_for_path
from ingest.readers.html.sources import Findings, decode_html, is_outside, path_from
from ingest.readers.html.tree import attribute, parse_xhtml
from kb.errors import InvalidInput

_TITLE = re.compile(r"<title>([^<]*)</title>", re.IGNORECASE)
_HREF = re.compile(r"""\bhref=(?:"([^"]*)"|'([^']*)')""")
_LISTED_FILE = re.compile(r'bullet_blue[^<>]*>\s*<a href="(attachments/[^"]+)">([^<]+)</a>')
_PAGE_ID = re.compile(r"(?:^|_)([0-9]{4,})$")
_SERVER = re.compile(r"https?://[^/]+")


@dataclass(frozen=True)
class Attachment:
    # With the name that people gave it. The export's own file is named by a number.
    path: str
    name: str
    owner_key: str


@dataclass
class HtmlSite:
    """One exported space: the pages of one folder."""

    paths: frozenset[str]
    space_key: str = ""
    space_name: str = ""
    server: str = ""
    # These three are by the page's path.
    keys: dict[str, str] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, Attachment] = field(default_factory=dict)
    # What links from other pages lead to.
    anchors: set[str] = field(default_factory=set)
    by_name: dict[Named, str] = field(default_factory=dict)

    def address_of(self, address: str, *, page: str, findings: Findings) -> str:
        # A server that does not know its own address writes "null" for it.
        address = re.sub(r"^null(?=/)", "", address)
        fragment = address.partition("#")[2]
        is_on_server = is_outside(address) or address.startswith("/")
        path = self.path_named(address) if is_on_server else self.existing(page, address)
        if not path:
            if is_outside(address) or self.server:
                return address if is_outside(address) else self.server + address
            # A person's profile or a label's page, on a server whose name the export lacks.
            return "" if "/display/~" in address else findings.address(address.lstrip("/"), None)
        if path not in self.keys and PurePosixPath(path).name.lower() == "index.html":
            path = self.by_name.get(Named(space_key=self.space_key.casefold()), path)
        attachment = self.attachments.get(path)
        target = self.keys.get(path) or (attachment.path if attachment else path)
        written = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(page)}")
        return findings.address(written, target if path in self.paths else None, fragment)

    def path_named(self, address: str) -> str:
        named = named_by(address)
        if named is None:
            return ""
        key, title = named.space_key.casefold(), named.title.casefold()
        wanted = Named(page_id=named.page_id, file_name=named.file_name)
        return self.by_name.get(wanted if named.page_id else Named(space_key=key, title=title), "")

    def existing(self, page: str, address: str) -> str:
        """Old exports write a file's name as it is, "?" and "%" included."""
        beside = posixpath.join(posixpath.dirname(page), "")
        path = path_from(page, address)
        full_size = path.replace("attachments/thumbnails/", "attachments/")
        tried = (path, beside + address, beside + address.partition("#")[0], full_size)
        return next((candidate for candidate in tried if candidate in self.paths), path)


def survey(files: Files, pages: list[str], index: str) -> HtmlSite:
    site = HtmlSite(frozenset(files.paths))
    if index:
        with suppress(InvalidInput):
            _read_index(site, index, decode_html(files.read(index)))
    addresses: set[str] = set()
    for path in pages:
        # A page that cannot be read is reported when its turn comes.
        with suppress(InvalidInput):
            markup = decode_html(files.read(path))
            _note_page(site, path, markup)
            addresses.update(html.unescape(one or other) for one, other in _HREF.findall(markup))
    site.anchors = {unquote(a.partition("#")[2]) for a in addresses if a.find("#") > 0}
    own = (
        found[0] for a in sorted(addresses) if (found := _SERVER.match(a)) and site.path_named(a)
    )
    site.server = next((server for server, _ in Counter(own).most_common(1)), "")
    return site


def _read_index(site: HtmlSite, index: str, markup: str) -> None:
    title = _TITLE.search(markup)
    if names := re.match(r"\s*(\S+) \((.*)\)", html.unescape(title[1]) if title else ""):
        site.space_key, site.space_name = names.groups()
    # Its lists are nested in a paragraph, which an HTML parser would close.
    for item in parse_xhtml(markup).find_all("li"):
        above = item.find_parent("li")
        link, parent = item.find("a", href=True), above and above.find("a", href=True)
        if link and (path := site.existing(index, attribute(link, "href"))) in site.paths:
            site.parents[path] = site.existing(index, attribute(parent, "href")) if parent else ""
            if item.select_one(":scope > img[src*=home]"):
                site.by_name[Named(space_key=site.space_key.casefold())] = path


def _note_page(site: HtmlSite, path: str, markup: str) -> None:
    stem = PurePosixPath(path).stem
    found = _TITLE.search(markup)
    title = " ".join(html.unescape(found[1]).split()) if found else stem
    prefix = f"{site.space_name} : "
    title = title.removeprefix(prefix) if title.startswith(prefix) else title.split(" : ", 1)[-1]
    # An old export names a page by its title, which may itself end in a number.
    page_id = _PAGE_ID.search(stem) if stem != title else None
    folder = posixpath.dirname(path)
    site.keys[path] = key = posixpath.join(folder, page_id[1]) if page_id else path
    site.titles[path] = title
    site.by_name[Named(space_key=site.space_key.casefold(), title=title.casefold())] = path
    if page_id:
        site.by_name[Named(page_id=page_id[1])] = path
    for address, written in _LISTED_FILE.findall(markup):
        stored, name = path_from(path, html.unescape(address)), html.unescape(written).strip()
        owner_id = address.split("/")[1]
        site.by_name.setdefault(Named(page_id=owner_id), path)
        if stored in site.paths:
            renamed = f"{posixpath.splitext(stored)[0]}/{fit_for_path(name)}"
            site.attachments[stored] = Attachment(renamed, name, key)
            site.by_name[Named(page_id=owner_id, file_name=name)] = stored
