"""Names join links to their targets.

A page or file lists the names it answers to, and a link lists the names it would accept, best
first. Titles and aliases are names across the space. Paths are names within their source.
"""

import posixpath
from collections.abc import Iterable

from django.db.models import BooleanField, Func, Q
from django.db.models.expressions import RawSQL

from kb.markup.wikilinks import normal_name
from kb.models import Artifact, Attachment

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mdx")
# A file with one of these names stands for its folder, the first by preference.
FOLDER_PAGES = ("readme", "index", "_index")


class _AmongFew(Func):
    """With IN the planner expects each name on one row in 200, and so reads the whole table."""

    template = "(%(expressions)s))"
    arg_joiner = " = ANY(ARRAY"
    output_field = BooleanField()


def answering_to(model: type[Artifact | Attachment], names: Iterable[str]) -> Q:
    """One name at a time. Given them all at once, the planner compares each with every row."""
    lookups = f"""
        SELECT id FROM unnest(%s::text[]) AS name, LATERAL (
            SELECT id FROM {model._meta.db_table} WHERE names @> ARRAY[name] OFFSET 0
        ) AS named
    """
    return Q(_AmongFew("pk", RawSQL(lookups, [list(names)])))


def names_of_artifact(artifact: Artifact) -> list[str]:
    names = [f"page:{artifact.pk}"]
    if not artifact.is_folder:
        names += [_name(name) for name in (artifact.title, *artifact.aliases)]
    if artifact.source_id and artifact.is_folder:
        names += _path_names(artifact.source_id, artifact.path)
    elif artifact.source_id:
        names += names_of_file(artifact.source_id, artifact.path)
        folder, file_name = posixpath.split(_without_suffix(artifact.path))
        if file_name.lower() in FOLDER_PAGES:
            names += _path_names(artifact.source_id, folder)
    return list(dict.fromkeys(names))


def names_of_file(source_id: str, path: str) -> list[str]:
    """A wiki link may give a file's name alone, or any tail of its path."""
    parts = _without_suffix(path).split("/")
    tails = ["/".join(parts[start:]) for start in range(max(0, len(parts) - 4), len(parts))]
    return [
        *_path_names(source_id, path),
        *(f"{source_id}~{normal_name(tail)}" for tail in tails),
        _name(parts[-1]),
    ]


def lookups_for(key: str, *, source_id: str | None, path: str) -> list[str]:
    """What would satisfy a link written in the page at `path` of a source, or in no source."""
    scheme, _, written = key.partition(":")
    if scheme not in ("name", "path"):
        return [key]
    bare = _without_suffix(written)
    if not source_id:
        return [key, _name(bare)] if scheme == "name" else [_name(posixpath.basename(bare))]
    beside = _path_names(source_id, _joined(path, written))
    if scheme == "name":
        from_root = _path_names(source_id, written)
        return [*beside, *from_root, f"{source_id}~{normal_name(bare)}", key]
    # Sites built from Markdown link to the pages that they will generate.
    as_markdown = _joined(path, written.removesuffix(".html"))
    return list(dict.fromkeys(beside + _path_names(source_id, as_markdown)))


def path_in_source(key: str, *, path: str) -> str | None:
    """The file that a relative link in the page at `path` points at."""
    return _joined(path, key.removeprefix("path:")) if key.startswith("path:") else None


def _name(name: str) -> str:
    return f"name:{normal_name(name)}"


def _path_names(source_id: str, path: str) -> list[str]:
    # The exact spelling comes first, as a source may hold both ITEM.md and Item.md.
    bare = _without_suffix(path)
    return [f"{source_id}/{bare}"[:600], f"{source_id}/{normal_name(bare)}"]


def _joined(page_path: str, written: str) -> str:
    folder = "" if written.startswith("/") else posixpath.dirname(page_path)
    joined = posixpath.normpath(posixpath.join(folder, written.replace("\\", "/").lstrip("/")))
    return "" if joined == "." else joined


def _without_suffix(path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    return stem if suffix.lower() in _MARKDOWN_SUFFIXES else path
