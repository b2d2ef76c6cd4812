"""A whole repository: its sites, its other pages, and its source files."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ingest.documents import AttachedFile, Document, Evidence, Files, Item, Skipped, TextFile
from ingest.readers.addresses import joined, linked_paths
from ingest.readers.file_types import is_readable, is_rule_file
from ingest.readers.ordering import in_reading_order
from ingest.readers.reading import read_documents
from ingest.readers.repositories import mkdocs, sphinx
from ingest.readers.repositories.loose_files import is_page, unlinked_documents
from ingest.readers.repositories.sites import Site
from ingest.readers.repositories.source_files import has_code, holds_credentials, read_source_files
from ingest.readers.repositories.tree import Tree, tree_of
from ingest.readers.standalone import read_standalone
from ingest.readers.texts import text_file

ReadRest = Callable[[Tree, list[str]], Site]


def read_plain(tree: Tree, paths: list[str]) -> Site:
    """Markdown that no site generator has a say in."""
    found = [text_file(tree.files, path) for path in paths if is_readable(path)]
    texts = [file for file in found if isinstance(file, TextFile)]
    return Site(texts, [file for file in found if isinstance(file, Skipped)])


def read_repository(files: Files, read_rest: ReadRest = read_plain) -> Iterator[Item]:
    """`read_rest` is given the files that belong to no MkDocs or Sphinx site."""
    tree = tree_of(files)
    yield from tree.skipped
    sites = _sites(tree, read_rest)
    shown_in = _shown_elsewhere(sites)
    for path, page in shown_in.items():
        yield Skipped(path, f"Its text is in {page}, which includes it.")
    yield from (item for site in sites for item in site.skipped if item.path not in shown_in)

    texts = [file for site in sites for file in site.texts if file.path not in shown_in]
    titles = {path: title for site in sites for path, title in site.titles.items()}
    results = read_documents(texts, titles=titles)
    yield from (result for result in results if isinstance(result, Skipped))
    pages = {result.key: result for result in results if isinstance(result, Document)}
    for site in sites:
        site.finish(pages)
    yield from _with_other_files(tree, sites, list(pages.values()), shown_in)


def _with_other_files(
    tree: Tree, sites: list[Site], pages: list[Document], shown_in: dict[str, str]
) -> Iterator[Item]:
    attached = {path for site in sites for path in site.attached}
    yield from (AttachedFile(path=p, load=partial(tree.files.read, p)) for p in sorted(attached))
    unclaimed = tree.paths - attached - {path for site in sites for path in site.paths}
    others = {path for path in unclaimed if "/.obsidian/" not in f"/{path}"}
    is_codebase = has_code(tree.paths)
    loose = unlinked_documents(others, pages)
    is_among_code = is_codebase or any(site.is_published for site in sites)
    documents = {path for path in loose if is_page(path, is_among_code=is_among_code)}
    named = {path for site in sites for path in (*site.inclusions.used, *site.evidence)}
    evidence = (others if is_codebase else others & (loose | named)) - documents

    # What a link to one of these files opens, in place of a copy of the file.
    stand_ins: dict[str, str | None] = {**dict.fromkeys(tree.ignored), **shown_in}
    for item in read_source_files(tree.files, sorted(evidence | shown_in.keys())):
        yield item
        if isinstance(item, Evidence):
            stand_ins.setdefault(item.path, item.key)
        elif holds_credentials(item.path):
            stand_ins[item.path] = None
    yield from (_with_stand_ins(page, stand_ins) for page in pages)
    for path in in_reading_order(documents, {}):
        yield from read_standalone(tree.files, path)


def _sites(tree: Tree, read_rest: ReadRest) -> list[Site]:
    sites: list[Site] = []
    taken: set[str] = set()
    configurations = filter(mkdocs.is_configuration, tree.paths)
    for path in sorted(configurations, key=lambda path: (-path.count("/"), path)):
        sites.append(mkdocs.read_site(tree, path, taken=taken))
        taken |= sites[-1].paths
    for project in sphinx.find_projects(tree):
        paths = [path for path in project.paths if path not in taken and not is_rule_file(path)]
        sites.append(sphinx.read_project(tree, replace(project, paths=paths)))
        taken |= sites[-1].paths
    return [*sites, read_rest(tree, sorted(tree.paths - taken))]


def _shown_elsewhere(sites: list[Site]) -> dict[str, str]:
    """A CHANGES.rst that a site includes would otherwise be imported twice."""
    pages = {path for site in sites for path in site.paths}
    whole = {path: page for site in sites for path, page in site.inclusions.whole.items()}
    own = {
        file.path
        for site in sites
        for file in site.texts
        if site.is_published and file.path in site.inclusions.whole
    }
    return {
        path: page
        for path, page in sorted(whole.items())
        if path in pages and path not in own and page not in whole and not is_rule_file(path)
    }


def _with_stand_ins(page: Document, stand_ins: dict[str, str | None]) -> Document:
    if not stand_ins:
        return page
    targets = dict(page.targets)
    for written in sorted(linked_paths(page.body)):
        path = targets.get(written) or joined(posixpath.dirname(page.path), written)
        if path in stand_ins:
            targets[written] = stand_ins[path]
    return replace(page, targets=targets)
