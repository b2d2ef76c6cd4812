import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ingest.documents import Document, Skipped, TextFile
from ingest.readers.addresses import is_within, joined
from ingest.readers.file_types import is_readable, is_rule_file
from ingest.readers.frontmatter import split_frontmatter
from ingest.readers.repositories.mkdocs.blocks import Blocks
from ingest.readers.repositories.mkdocs.configuration import Configuration, read_configuration
from ingest.readers.repositories.mkdocs.navigation import navigation_of
from ingest.readers.repositories.mkdocs.snippets import Snippets
from ingest.readers.repositories.sites import NavEntry, Site, apply_navigation, map_links
from ingest.readers.repositories.tree import Tree, spec_of
from ingest.readers.texts import or_skipped, text_file

_INVALID = "It is not valid YAML, so the site's pages are arranged by their folders."
_EXCLUDED = "MkDocs leaves it out: it is in exclude_docs."


def read_site(tree: Tree, path: str, *, taken: set[str]) -> Site:
    """Of the site that the mkdocs.yml at `path` describes, the pages that no other has taken."""
    configuration = read_configuration(tree, path)
    reader = _Reader(tree, configuration or Configuration(posixpath.dirname(path), {}))
    site = reader.read(taken)
    site.skipped += [] if configuration else [Skipped(path, _INVALID)]
    return site


class _Reader:
    def __init__(self, tree: Tree, configuration: Configuration) -> None:
        self.tree, self.configuration, self.docs = tree, configuration, configuration.docs
        self.site = Site(is_published=True, finish=self._finish)
        self.snippets: dict[str, Snippets] = {}
        moved = (configuration.options_of("redirects") or {}).get("redirect_maps")
        pairs = moved.items() if isinstance(moved, dict) else ()
        self.redirects = {joined(self.docs, old): joined(self.docs, str(new)) for old, new in pairs}

    def read(self, taken: set[str]) -> Site:
        excluded = spec_of(self.configuration.text("exclude_docs").split("\n"))
        for path in sorted(self.tree.paths - taken):
            if not is_within(self.docs, path) or not is_readable(path) or is_rule_file(path):
                continue
            is_excluded = excluded.match_file(path[len(self.docs) :].lstrip("/"))
            file = Skipped(path, _EXCLUDED) if is_excluded else text_file(self.tree.files, path)
            if isinstance(file, TextFile):
                file = or_skipped(path, "Markdown", partial(self._convert, file))
            if isinstance(file, TextFile):
                self.site.texts.append(file)
            else:
                self.site.skipped.append(file)
        return self.site

    def _convert(self, file: TextFile) -> TextFile:
        stated = (self.configuration.options_of("pymdownx.snippets") or {}).get("base_path", [])
        bases = [*(stated if isinstance(stated, list) else [stated]), "."]
        folders = [*(joined(self.configuration.folder, str(base)) for base in bases), self.docs]
        snippets = Snippets(self.tree, file.path, folders, self.site.inclusions, unconverted=[])
        self.snippets[file.path] = snippets
        has_callouts = self.configuration.options_of("callouts") is not None
        rest = split_frontmatter(file.text)[1]
        body = Blocks(snippets.unconverted, has_callouts).convert(snippets.expanded(rest))
        return TextFile(file.path, file.text[: len(file.text) - len(rest)] + body)

    def _finish(self, pages: dict[str, Document]) -> None:
        for path in pages.keys() & self.snippets.keys():
            page = replace(pages[path], unconverted=tuple(self.snippets[path].unconverted))
            pages[path] = map_links(page, partial(self._file_meant, path))
        home = navigation_of(self.configuration, pages)
        _name_untitled(home.children, pages)
        apply_navigation(home, pages, folder=self.docs)

    def _file_meant(self, page: str, written: str) -> str | None:
        found = (self.redirects.get(path, path) for path in self._candidates(page, written))
        return next((path for path in found if path in self.tree.paths), None)

    def _candidates(self, page: str, written: str) -> Iterator[str]:
        """From the file; from the page's address, one folder deeper; from a file it includes."""
        included = map(posixpath.dirname, self.snippets[page].sources)
        for folder in (posixpath.dirname(page), posixpath.splitext(page)[0], *included):
            path = joined(folder, written, root=self.docs)
            stem = path.removesuffix(".html")
            yield from (path, f"{stem}.md", joined(stem, "index.md"), joined(stem, "README.md"))


def _name_untitled(entries: list[NavEntry], pages: dict[str, Document]) -> None:
    for entry in entries:
        page = pages.get(entry.path)
        if page and entry.title and page.title == posixpath.basename(page.path).rpartition(".")[0]:
            pages[entry.path] = replace(page, title=entry.title)
        _name_untitled(entry.children, pages)
