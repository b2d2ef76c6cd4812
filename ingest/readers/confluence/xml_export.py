"""An XML export, read twice: once for its structure, and once for its bodies."""

import posixpath
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, tzinfo
from functools import partial
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ingest.documents import AttachedFile, Document, Files, Item, Remark, Skipped, Stamp, Version
from ingest.readers.confluence.entities import Entity, read_entities
from ingest.readers.confluence.graph import KINDS, Graph, status_of
from ingest.readers.confluence.macros import file_list
from ingest.readers.confluence.places import Places, Site, file_name, fit_for_path
from ingest.readers.confluence.storage import storage_to_markdown
from ingest.readers.html import html_to_markdown
from ingest.readers.html.sources import date_in, decode_html, description_of, opening_of
from ingest.readers.html.tree import element
from ingest.readers.placeholders import block_placeholder
from ingest.readers.texts import or_skipped
from kb.errors import InvalidInput
from kb.markup.plain import escape_markdown

_WIKI_MARKUP, _STORAGE = "0", "2"
_LEFT_OUT = {"draft": "An unpublished draft.", "deleted": "A page in Confluence's trash."}
# A body's type and its text, by the id of its page, version or comment.
Bodies = dict[str, tuple[str, str]]


def read_xml_export(files: Files, path: str, prefix: str) -> Iterator[Item]:
    graph = Graph(read_entities(files, path, KINDS))
    folder = posixpath.dirname(path)
    site = Site(graph, prefix, _stored_files(files, folder, graph))
    export = _Export(site, _time_zone(files, folder))
    yield from _left_out(graph, path)
    if posts := [page for page in graph.pages.values() if page.kind == "BlogPost"]:
        yield export.blog(posts)
    for page, bodies in _with_bodies(graph, read_entities(files, path, {"BodyContent"})):
        # Reports are read by people who may not see a restricted page.
        place = f"{path}#{page.id}" if graph.is_restricted(page) else export.path_of(page)
        yield (item := or_skipped(place, "a page", partial(export.document, page, bodies)))
        if isinstance(item, Document):
            yield from _attachments(files, site, page, path)


def storage_file(files: Files) -> str:
    """The path of a source that is just one page's body."""
    path = files.paths[0] if len(files.paths) == 1 else ""
    opening = opening_of(files, path) if path.lower().endswith((".xhtml", ".xml", ".html")) else ""
    return path if re.search(r"<ac:[a-z-]+[\s>]", opening) else ""


def read_storage_file(files: Files) -> Iterator[Item]:
    path = storage_file(files)
    page = Entity("Page", path, {"title": PurePosixPath(path).stem}, {})
    export = _Export(Site(Graph([page]), "", {}), UTC)
    yield or_skipped(
        path,
        "a page",
        lambda: export.document(page, {path: (_STORAGE, decode_html(files.read(path)))}),
    )


def _with_bodies(graph: Graph, bodies: Iterator[Entity]) -> Iterator[tuple[Entity, Bodies]]:
    """Each page as soon as the last of its bodies has come. Until then they wait compressed."""
    page_of = {
        part.id: key
        for key, page in graph.pages.items()
        for part in [page, *graph.versions.get(key, ()), *graph.comments.get(key, ())]
    }
    owners = {body: owner for body, owner in graph.owner_of_body.items() if owner in page_of}
    awaited = Counter(page_of[owner] for owner in owners.values())
    yield from ((page, {}) for key, page in graph.pages.items() if key not in awaited)
    waiting: dict[str, dict[str, tuple[str, bytes]]] = defaultdict(dict)
    for body in bodies:
        if (owner := owners.pop(body.id, None)) is None:
            continue
        key, kind = page_of[owner], body.get("bodyType") or _guessed_type(body.get("body"))
        if kind == _STORAGE or owner not in waiting[key]:
            waiting[key][owner] = kind, zlib.compress(body.get("body").encode(), 1)
        awaited[key] -= 1
        if not awaited[key]:
            packed = waiting.pop(key).items()
            yield graph.pages[key], {k: (t, zlib.decompress(b).decode()) for k, (t, b) in packed}


def _guessed_type(body: str) -> str:
    return _STORAGE if body.startswith("<") else _WIKI_MARKUP


class _Export:
    def __init__(self, site: Site, zone: tzinfo) -> None:
        self._site, self._graph, self._zone = site, site.graph, zone
        self._blog_key = f"{site.prefix}blog"
        self._positions = {
            page.id: position
            for siblings in site.graph.children.values()
            for position, page in enumerate(siblings)
        }

    def path_of(self, page: Entity) -> str:
        folder = self._site.prefix + fit_for_path(self._graph.space_key(page) or "pages")
        return f"{folder}/{fit_for_path(page.get('title'))}.xhtml"

    def blog(self, posts: list[Entity]) -> Document:
        return Document(
            key=self._blog_key,
            path=f"{self._site.prefix}Blog",
            kind="index",
            title="Blog",
            body="",
            fields={"folder": True},
            parent_key="",
            is_restricted=all(map(self._graph.is_restricted, posts)),
        )

    def document(self, page: Entity, bodies: Bodies) -> Document:
        places = Places(self._site, page)
        text = _converted(bodies.get(page.id), places)
        # Earlier versions and comments add to the page's targets, but not to its placeholders.
        unconverted = tuple(places.findings.unconverted)
        attachments = self._unlinked_files(places)
        parent = self._graph.pages.get(self._graph.live_parent(page))
        under = self._site.key(parent) if parent else ""
        return Document(
            key=self._site.key(page),
            path=self.path_of(page),
            kind="note",
            title=page.get("title") or "Untitled",
            body="\n".join(filter(None, [text, attachments])),
            description=description_of(text),
            status="retired" if status_of(page) == "archived" else "accepted",
            tags=tuple(sorted(set(self._graph.labels.get(page.id, ())))),
            original=bodies.get(page.id, ("", ""))[1].replace("]] >", "]]>"),
            parent_key=self._blog_key if page.kind == "BlogPost" else under,
            position=self._positions[page.id],
            stamp=self._stamp(page),
            history=tuple(
                Version(_converted_or_shown(bodies.get(old.id), places), self._stamp(old))
                for old in self._graph.versions.get(page.id, ())
            ),
            remarks=tuple(
                self._remark(comment, _converted_or_shown(bodies.get(comment.id), places))
                for comment in self._graph.comments.get(page.id, ())
            ),
            targets=places.findings.targets,
            is_restricted=self._graph.is_restricted(page),
            unconverted=unconverted,
        )

    def _unlinked_files(self, places: Places) -> str:
        linked = set(places.findings.targets.values())
        names = [n for n, path in self._site.files_of(places.page).items() if path not in linked]
        section = element("div", element("h2", "Attachments"), file_list(names, places))
        return html_to_markdown(section) if names else ""

    def _stamp(self, entity: Entity) -> Stamp:
        changed = ("lastModifier", "lastModifierName") if entity.kind != "Comment" else ()
        date = entity.get("lastModificationDate" if changed else "", "creationDate")
        return Stamp(
            author=self._graph.user(entity.get(*changed, "creator", "creatorName")),
            date=date_in(date, self._zone),
            summary=entity.get("versionComment"),
        )

    def _remark(self, comment: Entity, body: str) -> Remark:
        properties = self._graph.properties.get(comment.id, ())
        values = {one.get("name"): one.get("stringValue") for one in properties}
        if selection := values.get("inline-original-selection"):
            body = f"> {escape_markdown(selection)}\n\n{body}"
        if values.get("status") == "resolved":
            body += "\n*Resolved in Confluence.*\n"
        stamp = self._stamp(comment)
        return Remark(key=comment.id, body=body, stamp=stamp, reply_to=comment.get("parent"))


def _converted(body: tuple[str, str] | None, places: Places) -> str:
    kind, text = body or (_STORAGE, "")
    if kind != _WIKI_MARKUP or not text:
        return storage_to_markdown(text, places)
    places.findings.unconverted.append("wiki markup")
    return f"{block_placeholder('wiki markup', text)}\n"


def _converted_or_shown(body: tuple[str, str] | None, places: Places) -> str:
    """An earlier version or a comment must not cost its page."""
    try:
        return _converted(body, places)
    except InvalidInput:
        return f"{block_placeholder('storage format', body[1] if body else '')}\n"


def _left_out(graph: Graph, path: str) -> Iterator[Skipped]:
    """By id: a draft's title is as private as its text."""
    for page in graph.contents.values():
        if (status := status_of(page)) not in ("current", "archived"):
            yield Skipped(f"{path}#{page.id}", _LEFT_OUT.get(status, f"Its status is {status}."))
    for template in graph.templates:
        yield Skipped(f"{path}#{template.id}", "A page template.")
    if count := graph.homeless_comments():
        yield Skipped(path, f"Comments that belong to no page in the export: {count}.")


def _attachments(files: Files, site: Site, page: Entity, path: str) -> Iterator[Item]:
    paths = site.files_of(page)
    for attachment in site.graph.attachments.get(page.id, ()):
        if stored := site.stored.get(attachment.id):
            load = partial(files.read, stored)
            yield AttachedFile(
                path=paths[file_name(attachment)],
                load=load,
                owner_key=site.key(page),
                read_from=stored,
            )
        else:
            name = "" if site.graph.is_restricted(page) else f" {file_name(attachment)}"
            yield Skipped(f"{path}#{attachment.id}", f"The export lacks the attached file{name}.")


def _stored_files(files: Files, folder: str, graph: Graph) -> dict[str, str]:
    """They lie at attachments/PAGE/ID/VERSION, or at attachments/PAGE/ID in old exports."""
    start = posixpath.join(folder, "attachments/")
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    for path in files.paths:
        if path.startswith(start) and len(parts := path.removeprefix(start).split("/")) > 1:
            key, version = parts[-2:] if len(parts) > 2 else (parts[1], "")
            versions[key][version] = path
    stored = {}
    for attachment in (one for group in graph.attachments.values() for one in group):
        if found := versions.get(attachment.id):
            newest = max(found, key=lambda version: (len(version), version))
            version = attachment.get("version", "attachmentVersion")
            stored[attachment.id] = found.get(version) or found[newest]
    return stored


def _time_zone(files: Files, folder: str) -> tzinfo:
    descriptor = posixpath.join(folder, "exportDescriptor.properties")
    settings = opening_of(files, descriptor, 100_000) if descriptor in files.paths else ""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        if found := re.search(r"timezoneId\s*=\s*([\w/+-]+)", settings):
            return ZoneInfo(found[1])
    return UTC
