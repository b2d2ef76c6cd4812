"""From a source's documents to a page tree."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ingest.pipeline.parts import Page, Part
from kb.contracts.definitions import kinds_outside_library
from kb.linking.names import FOLDER_PAGES

_FILE_TYPES = re.compile(r"(?<=.)(\.(zip|tar|tgz|gz|bz2|xz|xml))+$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Placed:
    page: Page
    # Empty at the top of the space.
    parent_key: str
    depth: int = 0


@dataclass
class _Folder:
    path: str
    title: str
    children: list["Page | _Folder"] = field(default_factory=list)


def lay_out(part: Part, *, elsewhere: Part, source_name: str) -> list[Placed]:
    """In reading order, so parents come before their children.

    A page whose parent is `elsewhere`, in the other space, goes under its nearest ancestor here.
    """
    pages = part.pages
    by_path = [page for page in pages.values() if page.parent_key is None]
    placed = {one.page.key: one for one in _by_folders(by_path, pages, source_name)}
    for page in pages.values():
        if page.parent_key is not None:
            placed[page.key] = Placed(page, _ancestor_here(page.parent_key, elsewhere.pages))
    children: dict[str, list[Page]] = defaultdict(list)
    for one in placed.values():
        parent = placed.get(one.parent_key)
        holds_pages = parent is not None and parent.page.kind not in kinds_outside_library()
        children[one.parent_key if holds_pages else ""].append(one.page)
    ordered = list(_walk(children.pop("", []), children))
    # What is left hangs from a circle of parents, which is cut where it is first met.
    while children:
        ordered += _walk(children.pop(next(iter(children))), children)
    return ordered


def _ancestor_here(key: str, elsewhere: Mapping[str, Page]) -> str:
    seen = set()
    while key in elsewhere and key not in seen:
        seen.add(key)
        key = elsewhere[key].parent_key or ""
    return key


def _walk(tops: list[Page], children: dict[str, list[Page]]) -> Iterator[Placed]:
    waiting = [Placed(page, "") for page in reversed(_in_order(tops))]
    while waiting:
        yield (one := waiting.pop())
        below = _in_order(children.pop(one.page.key, []))
        waiting += [Placed(page, one.page.key, one.depth + 1) for page in reversed(below)]


def _in_order(siblings: list[Page]) -> list[Page]:
    return sorted(siblings, key=lambda page: (page.position is None, page.position or 0))


def _by_folders(pages: Sequence[Page], known: Mapping[str, Page], title: str) -> Iterator[Placed]:
    """A folder's README or index stands for the folder. One without gets an empty folder page."""
    if len(pages) == 1:
        yield Placed(pages[0], "")
    elif pages:
        root = _without_wrappers(_folders(pages))
        root.title = _FILE_TYPES.sub("", title)
        yield from _place(root, "", known)


def _folders(pages: Sequence[Page]) -> _Folder:
    folders = {"": _Folder("", "")}

    def folder_at(path: str) -> _Folder:
        if path not in folders:
            parent_path, name = posixpath.split(path)
            folders[path] = _Folder(path, _folder_title(name))
            folder_at(parent_path.strip("/")).children.append(folders[path])
        return folders[path]

    rules: dict[str, list[Page | _Folder]] = defaultdict(list)
    for page in pages:
        if page.kind == "instruction":
            rules[page.path].append(page)
        else:
            folder_at(posixpath.dirname(page.path).strip("/")).children.append(page)
    # Rule files lie deep among source code, so each goes near the top under its whole path.
    for path in sorted(rules, key=lambda path: "/" in path):
        folders[""].children.append(_Folder(f"{path}#", path, rules[path]))
    return folders[""]


def _without_wrappers(folder: _Folder) -> _Folder:
    while len(folder.children) == 1 and isinstance(only := folder.children[0], _Folder):
        folder = only
    return folder


def _place(folder: _Folder, parent_key: str, known: Mapping[str, Page]) -> Iterator[Placed]:
    key = f"{folder.path}/"
    front_page = _front_page(folder) or known.get(key)
    page = front_page or Page(key, folder.path, "index", folder.title, is_folder=True)
    yield Placed(page, parent_key)
    for child in folder.children:
        if isinstance(child, _Folder):
            yield from _place(_without_wrappers(child), page.key, known)
        elif child is not front_page:
            yield Placed(child, page.key)


def _front_page(folder: _Folder) -> Page | None:
    by_stem = {
        posixpath.splitext(posixpath.basename(child.path))[0].lower(): child
        for child in folder.children
        if isinstance(child, Page) and child.kind == "note"
    }
    return next((by_stem[stem] for stem in FOLDER_PAGES if stem in by_stem), None)


def _folder_title(name: str) -> str:
    words = " ".join(name.replace("_", " ").replace("-", " ").split()) or name
    return words[0].upper() + words[1:] if words.islower() else name
