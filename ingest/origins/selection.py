"""One set of rules for what is imported, whatever listed the files."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from ingest.documents import Skipped
from ingest.origins import exclusions, limits
from ingest.origins.origin import Entry, History, Kind, Origin
from ingest.readers.file_types import is_readable, is_rule_file
from kb.errors import InvalidInput

HIDDEN_FOLDER = "Hidden folders are left out."
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def build_origin(
    listing: Iterable[Entry | Skipped],
    *,
    kind: Kind,
    name: str,
    locator: str,
    commit: str = "",
    versions: History | None = None,
) -> Origin:
    entries, skipped = _collect(listing)
    entries = _without_excluded(entries, skipped)
    for link in [entry for entry in entries.values() if entry.link_to]:
        if reason := _reason_not_to_follow(link, entries):
            skipped.append(Skipped(link.path, reason))
            del entries[link.path]
    markdown_bytes = sum(
        entry.size
        for entry in entries.values()
        if is_readable(entry.path) and entry.size <= limits.MAX_FILE_BYTES
    )
    limits.refuse_above(markdown_bytes, limits.MAX_MARKDOWN_BYTES, "The source's Markdown")
    return Origin(
        kind=kind,
        name=printable(name),
        locator=_CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], locator),
        commit=commit,
        paths=sorted(entries),
        skipped=sorted(
            {Skipped(printable(item.path), item.reason) for item in skipped},
            key=lambda item: (item.path, item.reason),
        ),
        entries=entries,
        versions=versions,
    )


def printable(name: str) -> str:
    """A name that is safe to store and to show on one line."""
    return _CONTROL_CHARACTER.sub("\ufffd", _composed(name))[: limits.MAX_PATH_CHARACTERS]


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)


def _collect(listing: Iterable[Entry | Skipped]) -> tuple[dict[str, Entry], list[Skipped]]:
    entries: dict[str, Entry] = {}
    skipped: list[Skipped] = []
    for count, item in enumerate(listing, start=1):
        if count > limits.MAX_FILES:
            raise InvalidInput(limits.too_many_files())
        if isinstance(item, Skipped):
            skipped.append(item)
        elif reason := _fault_in_path(item.path):
            skipped.append(Skipped(item.path, reason))
        else:
            path = _composed(item.path)
            if path in entries:
                skipped.append(Skipped(path, "The name occurs twice; the later file is used."))
            entries[path] = replace(item, path=path, link_to=_composed(item.link_to))
    return entries, skipped


def _fault_in_path(path: str) -> str:
    if len(path) > limits.MAX_PATH_CHARACTERS:
        return f"The path has more than {limits.MAX_PATH_CHARACTERS:,} characters."
    if path.count("/") > limits.MAX_DEPTH:
        return f"The path is more than {limits.MAX_DEPTH} folders deep."
    if {"", ".", ".."} & set(path.split("/")):
        return "The path leads out of the source."
    if _CONTROL_CHARACTER.search(path):
        return "The name has a control character."
    return ""


def _without_excluded(entries: dict[str, Entry], skipped: list[Skipped]) -> dict[str, Entry]:
    environments = {
        path.removesuffix(f"/{marker}")
        for path in entries
        for marker in exclusions.ENVIRONMENT_MARKERS
        if path.endswith(f"/{marker}")
    }

    def is_kept(path: str) -> bool:
        folders = exclusions.folders_of(path)
        is_sign = f"/{path}".endswith(tuple(f"/{sign}" for sign in exclusions.SIGNS))
        for folder in folders[:-1] if is_sign else folders:
            if folder in environments or exclusions.is_tool_folder(folder):
                return False
            if exclusions.is_hidden_folder(folder):
                skipped.append(Skipped(folder, HIDDEN_FOLDER))
                return False
        return not exclusions.is_litter(path)

    skipped[:] = [item for item in skipped if not _is_in_tool_folder(item.path)]
    return {path: entry for path, entry in entries.items() if is_kept(path)}


def _is_in_tool_folder(path: str) -> bool:
    folders = exclusions.folders_of(path[: limits.MAX_PATH_CHARACTERS])
    return any(map(exclusions.is_tool_folder, folders))


def _reason_not_to_follow(link: Entry, entries: dict[str, Entry]) -> str:
    target = link.link_to
    if target not in entries:
        # Rules are often kept once in a hidden folder and linked to under each agent's name.
        is_writing = is_readable(target) and not _is_in_tool_folder(target)
        return "" if is_writing else "A symbolic link to a file that is left out."
    is_beside = posixpath.dirname(link.path) == posixpath.dirname(target)
    # The name is what makes a file rules, and its folder is their scope.
    if is_rule_file(link.path) and is_readable(target) and not (is_rule_file(target) and is_beside):
        return ""
    return f"A symbolic link to {target}, which is imported under its own name."
