import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from ingest.documents import AttachedFile, Document, Evidence, Files, Item, Skipped, Stamp, Version
from ingest.readers.exported.pages import exact_text, read_page_file
from ingest.readers.file_types import is_readable
from ingest.readers.obsidian.names import Names
from ingest.readers.texts import or_skipped
from kb.exporting import manifest
from kb.exporting.manifest import EvidenceEntry, PageEntry, digest, read_manifest
from kb.exporting.page_files import unwrap_evidence
from kb.exporting.respelling import restore

_GONE = "The export lists this file, but it is not there."


def read_export(files: Files) -> Iterator[Item]:
    return _Reader(files).read()


class _Reader:
    def __init__(self, files: Files) -> None:
        self.files, self.present = files, set(files.paths)
        self.listed = listed = read_manifest(files.read(manifest.NAME))
        self.entries = {entry.id: entry for entry in listed.pages}
        self.positions = {entry.id: position for position, entry in enumerate(listed.pages)}
        # Deep pages share their folder with an ancestor, which is listed first.
        self.owners = {entry.folder: entry.id for entry in reversed(listed.pages)} | {"": ""}
        self.evidence = {entry.file: entry for entry in listed.evidence}
        self.earlier: dict[str, list[Version]] = defaultdict(list)
        self.names = Names(files.paths)

    def read(self) -> Iterator[Item]:
        for path, entry in self.evidence.items():
            if item := or_skipped(path, "evidence", partial(self._evidence, entry)):
                yield item
        attached = set(self.listed.attachments.values())
        for path in sorted(attached):
            load = partial(self.files.read, path)
            yield (
                AttachedFile(path=path, load=load) if path in self.present else Skipped(path, _GONE)
            )
        seen: set[str] = set()
        # Listed files come first, so that a copy of a page does not take the page's place.
        for path in sorted(self.present - attached, key=lambda p: (p not in self.listed.files, p)):
            if is_readable(path) and path not in self.evidence:
                yield or_skipped(path, "a page", partial(self._page, path, seen))
        for page in self.listed.pages:
            if page.id not in seen:
                yield Skipped(page.file, _GONE) if page.file else self._folder(page)

    def _evidence(self, entry: EvidenceEntry) -> Evidence | Skipped | None:
        if entry.file not in self.present:
            return Skipped(entry.file, _GONE)
        text = unwrap_evidence(exact_text(self.files.read(entry.file), opening=b"`"))
        if entry.page:
            self.earlier[entry.page].append(Version(text))
            return None
        stamp = Stamp(author=entry.author, date=_date(entry.date))
        return Evidence(key=entry.id, path=entry.path, title=entry.title, text=text, stamp=stamp)

    def _page(self, path: str, seen: set[str]) -> Document:
        page = read_page_file(path, self.files.read(path))
        entry = None if page.key in seen else self.entries.get(page.key)
        if entry is None:
            parent = self.owners.get(posixpath.dirname(path), "")
            return replace(page, key=path, parent_key=parent, targets=self._by_name(page))
        seen.add(entry.id)
        targets = {row["key"]: self._key(row["target"]) for row in (*entry.citations, *entry.links)}
        if digest(page.body.encode()) == entry.body_sha256:
            page = replace(page, body=restore(page.body, entry.respelled), targets=targets)
        else:
            page = replace(page, targets=targets | self._by_name(page))
        return self._placed(replace(page, history=tuple(self.earlier[entry.id])), entry)

    def _key(self, target: str | None) -> str | None:
        return self.listed.attachments.get(target or "", target)

    def _by_name(self, page: Document) -> dict[str, str | None]:
        """A page that was written or edited elsewhere links as Obsidian does."""
        found = self.names.targets_in(page.body, page.path).items()
        return {w: self.evidence[p].id if p in self.evidence else p for w, p in found}

    def _folder(self, entry: PageEntry) -> Document:
        folder = Document(
            key=entry.id,
            path=entry.folder,
            kind="index",
            title=entry.title,
            body="",
            fields={"folder": True},
        )
        return self._placed(folder, entry)

    def _placed(self, page: Document, entry: PageEntry) -> Document:
        return replace(
            page,
            parent_key=entry.parent or "",
            position=self.positions[entry.id],
            stamp=Stamp(date=_date(entry.updated)),
        )


def _date(written: str) -> datetime | None:
    return datetime.fromisoformat(written) if written else None
