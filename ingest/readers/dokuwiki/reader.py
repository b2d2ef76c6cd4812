"""A DokuWiki's data folder as items."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ingest.decoding import decode_text
from ingest.documents import AttachedFile, Document, Files, Item, Skipped
from ingest.readers.dokuwiki.attic import read_history
from ingest.readers.dokuwiki.ids import namespace_of
from ingest.readers.dokuwiki.layout import Layout, find_layouts
from ingest.readers.dokuwiki.links import Linkable, Links, Wiki, title_from_id
from ingest.readers.dokuwiki.markup import convert, sections_of, split_title
from ingest.readers.dokuwiki.settings import read_settings
from ingest.readers.wikimarkup.draft import Draft, without_controls
from ingest.readers.wikimarkup.pages import describe, items_or_reason
from ingest.readers.wikimarkup.revisions import as_history
from kb.errors import InvalidInput

_UNNAMED = "(restricted)"


def read(files: Files) -> Iterator[Item]:
    layouts = find_layouts(files)
    for layout in layouts:
        yield from _Reader(files, layout, prefix=layout.root if layouts[1:] else "").read()
    media = {path for layout in layouts for path in layout.media.values()}
    for path in files.paths:
        if path.lower().endswith(".zip") and path not in media:
            yield Skipped(path, "Not opened. If it holds the attic, unpack it beside pages/.")


class _Reader:
    def __init__(self, files: Files, layout: Layout, *, prefix: str) -> None:
        self.files = files
        self.layout = layout
        # Keeps its keys apart from those of other wikis in the source.
        self.prefix = prefix
        self.settings = read_settings(files, f"{layout.root.removesuffix('data/')}conf/")
        self.restricted = set(filter(self.settings.is_restricted, layout.pages))
        linkable = {page_id: self._linkable(page_id) for page_id in layout.pages}
        self.wiki = Wiki(self.settings, linkable, layout.media)
        self.folders: dict[str, Document] = {}

    def read(self) -> Iterator[Item]:
        for page_id in sorted(self.layout.pages, key=lambda i: (i != self.settings.start, i)):
            path = self.layout.pages[page_id]
            for item in items_or_reason(
                path, "DokuWiki markup", partial(self._page, page_id, path)
            ):
                yield self._discreet(item, page_id) if isinstance(item, Skipped) else item
        yield from self.folders.values()
        yield from self._media()
        for page_id, old in sorted(self.layout.attic.items()):
            if page_id not in self.layout.pages:
                reason = (
                    f"Deleted in the old wiki. Only the attic has its revisions ({len(old):,})."
                )
                yield self._discreet(Skipped(old[max(old)], reason), page_id)

    def _discreet(self, skipped: Skipped, item_id: str) -> Skipped:
        """The report has a wider audience than a restricted page's name."""
        return (
            Skipped(_UNNAMED, skipped.reason) if self.settings.is_restricted(item_id) else skipped
        )

    def _text(self, page_id: str) -> str:
        return without_controls(decode_text(self.files.read(self.layout.pages[page_id])))

    def _linkable(self, page_id: str) -> Linkable:
        text = ""
        # Links from open pages must not give away a restricted page's headings.
        with suppress(InvalidInput):
            text = "" if page_id in self.restricted else self._text(page_id)
        return Linkable(self.prefix + page_id, self._title(page_id, text), sections_of(text))

    def _title(self, page_id: str, text: str) -> str:
        return split_title(text)[0] or title_from_id(page_id, self.settings.start)

    def _page(self, page_id: str, path: str) -> Iterator[Item]:
        text = self._text(page_id)
        title = self._title(page_id, text)

        def body_of(version: str, links: Links) -> str:
            heading, rest = split_title(version)
            return convert(rest if heading == title else version, links)

        links = Links(self.wiki, page_id, Draft())
        body = body_of(text, links)
        attic, log = self.layout.attic.get(page_id, {}), self.layout.logs.get(page_id)
        history = read_history(self.files, path=path, text=text, attic=attic, log=log)
        yield Document(
            key=self.prefix + page_id,
            path=path,
            kind="note",
            title=title,
            body=body,
            description=describe(body),
            tags=tuple(dict.fromkeys(links.tags)),
            original=text,
            parent_key=self._parent_key(namespace_of(page_id), page_id),
            position=0 if page_id == self.settings.start else None,
            targets=links.draft.targets,
            stamp=history.stamp,
            history=as_history(
                history.older, lambda old: body_of(old, Links(self.wiki, page_id, Draft()))
            ),
            is_restricted=page_id in self.restricted,
            unconverted=tuple(links.draft.unconverted),
        )
        yield from history.skipped

    def _parent_key(self, namespace: str, page_id: str) -> str:
        """A namespace's start page stands for it. One without gets a folder."""
        if page_id in self.restricted or len(self.layout.pages) == 1:
            return ""
        last = namespace.rpartition(":")[2]
        heads = (f"{namespace}:{self.settings.start}", f"{namespace}:{last}", namespace)
        open_heads = (h for h in heads if h in self.layout.pages and h not in self.restricted)
        head = next(open_heads, "") if namespace else ""
        if head and head == page_id:
            return self._parent_key(namespace_of(namespace), page_id)
        if head:
            return self.prefix + head
        key = f"{self.prefix}{namespace}:"
        if key not in self.folders:
            top = self.prefix.strip("/") or self.files.name
            self.folders[key] = Document(
                key=key,
                path=f"{self.layout.root}pages/{namespace.replace(':', '/')}".rstrip("/"),
                kind="index",
                title=title_from_id(namespace, "") if namespace else top,
                body="",
                fields={"folder": True},
                parent_key=self._parent_key(namespace_of(namespace), "") if namespace else "",
            )
        return key

    def _media(self) -> Iterator[Item]:
        for media_id, path in self.layout.media.items():
            load = partial(self.files.read, path)
            # Rules for media name only namespaces.
            if not self.settings.is_restricted(f"{namespace_of(media_id)}:*".lstrip(":")):
                yield AttachedFile(path=path, load=load)
            elif self.restricted:
                yield AttachedFile(
                    path=path, load=load, owner_key=self.prefix + min(self.restricted)
                )
            else:
                yield Skipped(_UNNAMED, "A restricted file, with no restricted page to hold it.")
        if count := self.layout.old_media:
            reason = f"Old versions of files ({count:,}) are not kept."
            yield Skipped(f"{self.layout.root}media_attic", reason)
