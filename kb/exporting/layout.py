"""Where each page goes: folders follow the tree, and imported files keep their names."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kb.exporting.file_names import Paths, safe_name
from kb.linking.names import FOLDER_PAGES
from kb.models import Artifact

# With the longest name, a path then stays within the 260 characters that Windows allows.
LONGEST_FOLDER = 90
_LONGEST_FOLDER_NAME = 50


@dataclass(frozen=True)
class Placed:
    page: Artifact
    parent_id: str | None
    file: str
    folder: str


def place_pages(
    pages: Sequence[Artifact], bare_folders: set[str], paths: Paths
) -> Iterator[Placed]:
    """Parents first. `pages` are in their siblings' order, and `bare_folders` get no file."""
    known = {page.pk for page in pages}
    children: dict[str | None, list[Artifact]] = defaultdict(list)
    for page in pages:
        children[page.parent_id if page.parent_id in known else None].append(page)
    waiting: list[tuple[Artifact, str | None, str]] = [(p, None, "") for p in children[None][::-1]]
    while waiting:
        page, parent_id, folder = waiting.pop()
        name, inner = _name(page), folder
        if children[page.pk] or page.pk in bare_folders:
            folder_name = safe_name(_folder_name(page)[:_LONGEST_FOLDER_NAME])
            if len(folder) + len(folder_name) < LONGEST_FOLDER:
                inner = paths.folder(folder, folder_name)
        home = inner if _is_index(page) else folder
        file = "" if page.pk in bare_folders else paths.file(home, safe_name(name, ".md"))
        yield Placed(page, parent_id, file, inner)
        waiting += [(child, page.pk, inner) for child in reversed(children[page.pk])]


def _name(page: Artifact) -> str:
    """Links between imported files go by those files' names, and all others by title."""
    return posixpath.basename(page.path)[: -len(".md")] if _has_own_file(page) else page.title


def _folder_name(page: Artifact) -> str:
    if page.is_folder:
        return page.title if "#" in page.path else posixpath.basename(page.path) or page.title
    if _is_index(page):
        return posixpath.basename(posixpath.dirname(page.path)) or page.title
    return _name(page)


def _is_index(page: Artifact) -> bool:
    return _has_own_file(page) and _name(page).lower() in FOLDER_PAGES


def _has_own_file(page: Artifact) -> bool:
    return page.path.endswith(".md") and page.kind != "instruction" and not page.is_folder
