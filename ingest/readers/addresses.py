"""Relative addresses in a source, and the files that they lead to."""

import posixpath
from urllib.parse import quote

from kb.markup.wikilinks import ADDRESS, parse_href


def linked_paths(body: str) -> set[str]:
    """What may be a relative link's path, found without parsing: examples in code count too."""
    targets = (parse_href("".join(groups)) for groups in set(ADDRESS.findall(body)))
    return {target.written for target in targets if target and target.key.startswith("path:")}


def joined(folder: str, written: str, *, root: str = "") -> str:
    """The path that `written` means in `folder`. A leading slash starts from `root`."""
    start = root if written.startswith("/") else folder
    path = posixpath.normpath(posixpath.join(start, written.replace("\\", "/").lstrip("/")))
    return "" if path == "." else path


def address_between(page: str, target: str, anchor: str = "") -> str:
    relative = quote(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(page)}"))
    return f"{relative}#{quote(anchor)}" if anchor else relative


def is_within(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
