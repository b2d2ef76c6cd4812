"""A source's MediaWiki dumps, and the uploaded files beside them, as items."""

import base64
import binascii
import html
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ingest.documents import AttachedFile, Document, Files, Item, Skipped
from ingest.readers.file_types import is_index, is_readable
from ingest.readers.mediawiki.dump import DumpPage, is_dump, read_pages, read_site_info
from ingest.readers.mediawiki.site import Entry, Site
from ingest.readers.mediawiki.titles import CATEGORY, FILE
from ingest.readers.mediawiki.wikitext import Converted, convert
from ingest.readers.wikimarkup.draft import Draft, without_controls
from ingest.readers.wikimarkup.lists import nested_lists
from ingest.readers.wikimarkup.pages import describe, items_or_reason, refuse_if_too_long
from ingest.readers.wikimarkup.revisions import as_history
from ingest.readers.writing import code_block
from kb.errors import InvalidInput

MAX_LISTED_MEMBERS = 2_000
_DUMP_SUFFIXES = (".xml", ".gz", ".bz2", ".xz")
_MAX_CANDIDATES = 200
_IN_UPLOAD_FOLDER = re.compile(r"^(?:[^/]+/)?(?:images|uploads)/(?:.*/)?[^/.][^/]*\.(?!desc$)\w+$")
# The folders in which MediaWiki keeps thumbnails, and old or deleted versions of files.
_DERIVED_FOLDERS = {"thumb", "archive", "deleted", "temp", "transcoded", "lockdir"}


def detect(files: Files) -> bool:
    """A dump that lies deep in a repository, or among its pages, is only a file of that."""
    if any(is_readable(path) and not is_index(path) and "/" not in path for path in files.paths):
        return False
    return any(is_dump(files, path) for path in _candidates(files))


def read(files: Files) -> Iterator[Item]:
    wikis: dict[str, list[str]] = defaultdict(list)
    dumps = [path for path in _candidates(files) if is_dump(files, path)]
    for path in dumps:
        info = read_site_info(files, path)
        wikis[f"{info.name} {info.base.partition('://')[2].partition('/')[0]}"].append(path)
    others = (path for path in files.paths if path not in dumps)
    uploads = [path for path in others if _DERIVED_FOLDERS.isdisjoint(path.split("/")[:-1])]
    # A backup also holds settings and the database, so other files come in only if linked.
    for path in filter(_IN_UPLOAD_FOLDER.search, uploads):
        yield AttachedFile(path=path, load=partial(files.read, path))
    for name, paths in wikis.items():
        folder = f"{name.strip().replace('/', ' ') or 'Wiki'}/" if len(wikis) > 1 else ""
        site = Site(read_site_info(files, paths[0]), folder=folder)
        site.index(files, paths)
        for path in sorted(uploads, key=lambda path: bool(_IN_UPLOAD_FOLDER.search(path))):
            site.files[site.titles.of_page(posixpath.basename(path), FILE).name] = path
        yield from _Reader(site).read(files, paths)


def _candidates(files: Files) -> list[str]:
    if len(files.paths) == 1:
        return list(files.paths)
    near_top = (path for path in files.paths if path.count("/") < 2)
    named = [p for p in near_top if p.lower().endswith(_DUMP_SUFFIXES) or ".xml-" in p]
    return sorted(named, key=lambda path: "/" in path)[:_MAX_CANDIDATES]


class _Reader:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.members: dict[str, list[Entry]] = defaultdict(list)
        self.categories: list[tuple[Document, Draft, str]] = []

    def read(self, files: Files, dumps: list[str]) -> Iterator[Item]:
        for dump in dumps:
            try:
                for number, page in enumerate(read_pages(files, dump)):
                    entry = self.site.entries[self.site.titles.of_page(page.title).full]
                    path = self.site.path_of(entry.title)
                    if entry.place == (dump, number):
                        yield from items_or_reason(
                            path, "wikitext", partial(self._items, page, entry, path)
                        )
                    else:
                        yield Skipped(path, "The source holds a newer or fuller copy of this page.")
            except InvalidInput as error:
                yield Skipped(dump, str(error))
        # Only now are their members known.
        yield from (self._with_members(*category) for category in self.categories)

    def _items(self, page: DumpPage, entry: Entry, path: str) -> Iterator[Item]:
        if entry.fault:
            raise InvalidInput(entry.fault)
        if (final := self.site.follow(entry.title)[0]) and final is not entry:
            earlier = page.revisions.count - 1
            history = f" Its earlier revisions ({earlier:,}) are not kept." if earlier else ""
            raise InvalidInput(f"A redirect, now an alias of “{final.title.full}”.{history}")
        draft = Draft()
        document = self._document(page, entry, path, draft)
        for category in document.tags:
            self.members[category].append(entry)
        if entry.title.namespace == CATEGORY:
            self.categories.append((document, draft, entry.title.name))
        else:
            yield document
        yield from page.revisions.dropped(path)
        if count := page.textless_revisions:
            yield Skipped(path, f"The dump hides or leaves out the text of revisions ({count:,}).")
        if page.upload:
            yield _upload(self.site.upload_path(entry.title), page.upload, entry.key)

    def _document(self, page: DumpPage, entry: Entry, path: str, draft: Draft) -> Document:
        def converted(text: str, draft: Draft, redirect: str = "") -> Converted:
            refuse_if_too_long(text)
            if page.model not in ("", "wikitext", "proofread-page"):
                return Converted(code_block(without_controls(text).rstrip(), page.model) + "\n", ())
            if entry.title.namespace == FILE and entry.title.name in self.site.files:
                text = f"{text}\n\n[[File:{entry.title.name}]]"
            return convert(text, self.site, entry.title, draft, redirect=redirect)

        *older, newest = page.revisions.oldest_first()
        present = converted(newest.text, draft, entry.redirect)
        return Document(
            key=entry.key,
            path=path,
            kind="note",
            title=entry.title.full,
            body=present.body,
            description=describe(present.body),
            tags=present.categories,
            aliases=tuple(self.site.aliases.get(entry.key, ())),
            original=newest.text,
            parent_key=self._parent_key(entry),
            targets=draft.targets,
            stamp=newest.stamp,
            history=as_history(older, lambda text: converted(text, Draft()).body),
            unconverted=tuple(draft.unconverted),
        )

    def _parent_key(self, entry: Entry) -> str | None:
        """A subpage goes under the nearest page above it, and a talk page under its subject."""
        namespace, name = entry.title.namespace, entry.title.name
        above = [
            (namespace, name[:end]) for end in range(len(name), 0, -1) if name[end:][:1] == "/"
        ]
        for candidate in [*above, *([(namespace - 1, name)] if namespace % 2 else [])]:
            title = self.site.titles.make(*candidate)
            parent = self.site.follow(title)[0]
            if parent and parent.title == title and not parent.fault:
                return parent.key
        return None

    def _with_members(self, category: Document, draft: Draft, name: str) -> Document:
        members = sorted(self.members[name], key=lambda entry: entry.title.full.casefold())
        if not members:
            return category
        items = [
            ("*", draft.link(member.title.full, member.key, html.escape(member.title.full)))
            for member in members[:MAX_LISTED_MEMBERS]
        ]
        unlisted = len(members) - len(items)
        rest = f"<p>{unlisted:,} more have this tag.</p>" if unlisted else ""
        listing = draft.fragment(f"<h2>Pages in this category</h2>{nested_lists(items)}{rest}")
        return replace(category, body=f"{category.body}\n{listing}".lstrip("\n"))


def _upload(path: str, encoded: str, owner_key: str) -> AttachedFile | Skipped:
    try:
        content = base64.b64decode(encoded)
    except (binascii.Error, ValueError):
        return Skipped(path, "The file's content in the dump is not base64.")
    return AttachedFile(path=path, load=lambda: content, owner_key=owner_key)
