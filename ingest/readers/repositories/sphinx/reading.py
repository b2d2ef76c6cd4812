"""A project's documents: each is converted alone, then linked to the others."""

import posixpath
from dataclasses import replace
from functools import partial

from ingest.documents import Document, Skipped, TextFile
from ingest.readers.addresses import address_between, joined
from ingest.readers.file_types import is_readable
from ingest.readers.prose import MAX_TITLE, shorten
from ingest.readers.repositories.sites import NavEntry, Site, apply_navigation, map_links
from ingest.readers.repositories.sphinx.inventory import Inventory, Location
from ingest.readers.repositories.sphinx.myst import convert_myst
from ingest.readers.repositories.sphinx.projects import Project
from ingest.readers.repositories.sphinx.proposals import Header, split_header
from ingest.readers.repositories.tree import Tree
from ingest.readers.rst.anchors import Place
from ingest.readers.rst.conversion import Contents, Converted, convert
from ingest.readers.texts import or_skipped, text_file
from kb.errors import InvalidInput

_DEEPEST_NAVIGATION = 30
_EXCLUDED = "Sphinx leaves it out: it is build output, or is in exclude_patterns."


def read_project(tree: Tree, project: Project) -> Site:
    return _Reader(tree, project).read()


class _Reader:
    def __init__(self, tree: Tree, project: Project) -> None:
        self.tree, self.project = tree, project
        self.inventory = Inventory(project)
        self.drafts: dict[str, Converted] = {}
        self.headers: dict[str, Header] = {}

    def read(self) -> Site:
        site = Site(is_published=bool(self.project.home), finish=self._finish)
        site.skipped += [Skipped(path, _EXCLUDED) for path in self.project.excluded]
        for path in self.project.paths:
            file = text_file(self.tree.files, path)
            if isinstance(file, Skipped):
                site.skipped.append(file)
            elif failure := or_skipped(path, "reStructuredText", partial(self._convert, file)):
                site.skipped.append(failure)
        for path, draft in self.drafts.items():
            site.texts.append(TextFile(path, self._markdown(path, draft)))
            if not is_readable(path):
                site.titles[path] = shorten(self._title(path), MAX_TITLE)
            for included, is_whole in draft.included:
                site.inclusions.add(included, page=path, is_whole=is_whole)
        return site

    def _convert(self, file: TextFile) -> None:
        if not file.text.strip():
            raise InvalidInput("The file is empty.")
        path, include = file.path, partial(self._included, file.path)
        header, text = (None, file.text) if is_readable(path) else split_header(file.text)
        if is_readable(path):
            draft = convert_myst(text, path=path, include=include)
        else:
            before = header.as_table() if header else ""
            parts = [self.project.text("rst_prolog"), before, text, self.project.text("rst_epilog")]
            # An empty comment ends one part, so that the next is never read as its continuation.
            text = "\n\n..\n\n".join(filter(None, [*parts, self._version_substitutions(text)]))
            draft = convert(text, path=path, include=include, has_title=header is None)
        places = draft.places
        if header:
            self.headers[path] = header
            places = places | {(header.series.lower(), str(header.number)): Place("", "")}
        self.drafts[path] = draft
        self.inventory.add(path, self._title(path), places)

    def _version_substitutions(self, text: str) -> str:
        used = [name for name in ("version", "release") if f"|{name}|" in text]
        known = [n for n in used if self.project.text(n) and f".. |{n}|" not in text]
        return "\n".join(f".. |{name}| replace:: {self.project.text(name)}" for name in known)

    def _included(self, page: str, written: str, including: str) -> tuple[str, str] | None:
        """Sphinx starts from the page, and docutils from the file that has the directive."""
        folders = map(posixpath.dirname, (page, including))
        file = self.tree.first_text(joined(f, written, root=self.project.folder) for f in folders)
        return (file.path, file.text) if file else None

    def _title(self, path: str) -> str:
        if path in self.headers:
            return self.headers[path].title
        return self.drafts[path].first_heading or posixpath.splitext(posixpath.basename(path))[0]

    def _markdown(self, path: str, draft: Converted) -> str:
        show, show_list = self.inventory.show, self.inventory.show_list
        return draft.resolved(partial(show, path), partial(show_list, path))

    def _finish(self, pages: dict[str, Document]) -> None:
        for path in pages.keys() & self.drafts.keys():
            page = replace(pages[path], unconverted=self.drafts[path].unconverted)
            page = map_links(page, partial(self._file_meant, path))
            pages[path] = (
                self._as_proposal(page, self.headers[path]) if path in self.headers else page
            )
        if home := self.project.home:
            apply_navigation(self._entry(home, set(), 0), pages, folder=self.project.folder)

    def _file_meant(self, page: str, written: str) -> str | None:
        """From the page, or else from a file that it includes."""
        starts = dict.fromkeys([page, *(path for path, _ in self.drafts[page].included)])
        # `logo.*` stands for whichever kind of image there is.
        endings = (".svg", ".png", ".gif", ".jpg") if written.endswith(".*") else (".rst", ".md")
        stem = written.removesuffix(".html").removesuffix(".*")
        candidates = (
            joined(posixpath.dirname(start), name, root=self.project.folder)
            for start in starts
            for name in (written, *(stem + ending for ending in endings))
        )
        return next((path for path in candidates if path in self.tree.paths), None)

    def _as_proposal(self, page: Document, header: Header) -> Document:
        links = [
            {"relation": relation, "target": address_between(page.path, other.path)}
            for relation, number in header.related
            if (other := self.inventory.numbered(header.series, number))
        ]
        fields = header.fields | ({"links": links} if links else {})
        return replace(
            page, kind="note", status=header.status, aliases=(header.name,), fields=fields
        )

    def _entry(self, path: str, seen: set[str], depth: int) -> NavEntry:
        pending = self.drafts[path].pending if path in self.drafts else ()
        lists = [item for item in pending if isinstance(item, Contents)]
        listed = [at for contents in lists for _, at in self.inventory.listed(path, contents)]
        seen.add(path)
        paths = [at.path for at in listed if isinstance(at, Location) and at.path not in seen]
        seen.update(paths)
        below = paths if depth < _DEEPEST_NAVIGATION else []
        return NavEntry(path, children=[self._entry(child, seen, depth + 1) for child in below])
