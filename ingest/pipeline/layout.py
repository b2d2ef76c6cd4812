"""From the paths of a source's documents to a page tree."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ingest.documents import Document
from kb.linking.names import FOLDER_PAGES


@dataclass(frozen=True)
class Placed:
    document: Document
    # Empty at the top of the space.
    parent_key: str
    is_folder: bool = False


@dataclass
class _Folder:
    path: str
    title: str
    children: list["Document | _Folder"] = field(default_factory=list)


def lay_out(documents: Sequence[Document], *, source_name: str) -> list[Placed]:
    """Parents come before their children, and siblings keep their order.

    A folder's README or index stands for the folder. One without gets an empty folder page.
    """
    if len(documents) == 1:
        return [Placed(documents[0], "")]
    root = _without_wrappers(_folders(documents))
    root.title = source_name
    return list(_place(root, "")) if documents else []


def _folders(documents: Sequence[Document]) -> _Folder:
    folders = {"": _Folder("", "")}

    def folder_at(path: str) -> _Folder:
        if path not in folders:
            parent_path, name = posixpath.split(path)
            folders[path] = _Folder(path, _folder_title(name))
            folder_at(parent_path).children.append(folders[path])
        return folders[path]

    rules: dict[str, list[Document | _Folder]] = defaultdict(list)
    for document in documents:
        if document.kind == "instruction":
            rules[document.path].append(document)
        else:
            folder_at(posixpath.dirname(document.path)).children.append(document)
    # Rule files lie deep among source code, so each goes near the top under its whole path.
    for path in sorted(rules, key=lambda path: "/" in path):
        folders[""].children.append(_Folder(f"{path}#", path, rules[path]))
    return folders[""]


def _without_wrappers(folder: _Folder) -> _Folder:
    while len(folder.children) == 1 and isinstance(only := folder.children[0], _Folder):
        folder = only
    return folder


def _place(folder: _Folder, parent_key: str) -> Iterator[Placed]:
    front_page = _front_page(folder)
    page = front_page or Document(
        key=f"{folder.path}/",
        path=folder.path,
        kind="index",
        title=folder.title,
        body="",
        fields={"folder": True},
    )
    yield Placed(page, parent_key, is_folder=front_page is None)
    for child in folder.children:
        if isinstance(child, _Folder):
            yield from _place(_without_wrappers(child), page.key)
        elif child is not front_page:
            yield Placed(child, page.key)


def _front_page(folder: _Folder) -> Document | None:
    by_stem = {
        posixpath.splitext(posixpath.basename(child.path))[0].lower(): child
        for child in folder.children
        if isinstance(child, Document) and child.kind == "note"
    }
    return next((by_stem[stem] for stem in FOLDER_PAGES if stem in by_stem), None)


def _folder_title(name: str) -> str:
    words = " ".join(name.replace("_", " ").replace("-", " ").split()) or name
    return words[0].upper() + words[1:] if words.islower() else name
