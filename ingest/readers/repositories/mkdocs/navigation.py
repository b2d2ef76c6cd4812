"""The `nav` of mkdocs.yml, as a tree of pages."""

import posixpath
from collections.abc import Mapping
from typing import Any

from ingest.documents import Document
from ingest.readers.addresses import is_within, joined
from ingest.readers.repositories.mkdocs.configuration import Configuration
from ingest.readers.repositories.sites import NavEntry


def navigation_of(configuration: Configuration, pages: Mapping[str, Document]) -> NavEntry:
    """Its top is the home page. With no `nav`, nothing is under it, and folders give the tree."""
    docs, values = configuration.docs, configuration.values
    entries = _entries(values.get("nav") or values.get("pages"), docs, pages)
    home = _index_of(docs, pages)
    return NavEntry(home, configuration.text("site_name") or "Documentation", entries)


def _entries(listed: Any, docs: str, pages: Mapping[str, Document]) -> list[NavEntry]:
    items = listed if isinstance(listed, list) else [listed] if listed else []
    pairs = [p for i in items for p in (i.items() if isinstance(i, dict) else [("", i)])]
    return [_entry(title, value, docs, pages) for title, value in pairs]


def _entry(title: str, value: Any, docs: str, pages: Mapping[str, Document]) -> NavEntry:
    if isinstance(value, str):
        path = joined(docs, value.partition("#")[0], root=docs)
        is_folder = value.endswith("/") and "://" not in value and path != docs
        return _folder(title, path, pages) if is_folder else NavEntry(path, title)
    children = _entries(value, docs, pages) if isinstance(value, list | dict) else []
    first = children[0] if children else NavEntry()
    # A section that opens with its folder's index is that page.
    is_index = first.path == _index_of(posixpath.dirname(first.path), pages)
    if first.path and is_index and posixpath.dirname(first.path) != docs:
        return NavEntry(first.path, title, first.children + children[1:])
    return NavEntry("", title, children)


def _folder(title: str, folder: str, pages: Mapping[str, Document]) -> NavEntry:
    """As literate-nav has it: in the order in which the folder's index links to its pages."""
    index = _index_of(folder, pages)
    inside = [path[len(folder) + 1 :] for path in pages if is_within(folder, path)]
    names = dict.fromkeys("".join(path.partition("/")[:2]) for path in inside if "#" not in path)
    guide = pages.get(f"{folder}/SUMMARY.md") or pages.get(index)
    text = guide.body if guide else ""
    ordered = sorted(names, key=lambda name: text.rfind(f"]({name}") % (len(text) + 1))
    children = [
        _folder(name[:-1], f"{folder}/{name[:-1]}", pages)
        if name.endswith("/")
        else NavEntry(f"{folder}/{name}")
        for name in ordered
    ]
    return NavEntry(index, title, children)


def _index_of(folder: str, pages: Mapping[str, Document]) -> str:
    paths = (posixpath.join(folder, name) for name in ("index.md", "README.md"))
    return next((path for path in paths if path in pages), "")
