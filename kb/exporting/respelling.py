"""Links that would not reach their target in the exported folder, spelled so that they do."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from kb.exporting.file_names import folded
from kb.markup.code_regions import without_code
from kb.markup.wikilinks import ADDRESS, WIKILINK, parse_href, parse_wikilink

_LINK = re.compile(rf"(?<!\\){WIKILINK.pattern}(?!\()|{ADDRESS.pattern}", re.MULTILINE)


class Respeller:
    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for file in files:
            self._by_name[folded(posixpath.basename(file))].append(folded(f"/{file}"))

    def respell(
        self, body: str, page: str, targets: Mapping[str, tuple[str, str]]
    ) -> tuple[str, list[list[Any]]]:
        """The new body, and what undoes it. `targets` has a file and a title by link key."""
        pieces: list[str] = []
        changes: list[list[Any]] = []
        end = growth = 0
        for match in _LINK.finditer(without_code(body)) if targets else ():
            start, stop = match.span(match.lastindex or 0)
            old = body[start:stop]
            if match[1]:
                is_in_table = body[body.rfind("\n", 0, start) + 1 : start].lstrip("> ")[:1] == "|"
                is_embed = body[start - 3 : start - 2] == "!"
                new = self._wikilink(old, targets, is_in_table=is_in_table, is_embed=is_embed)
            else:
                new = _address(old, page, targets)
            if new != old:
                pieces += [body[end:start], new]
                changes.append([start + growth, new, old])
                end, growth = stop, growth + len(new) - len(old)
        return "".join([*pieces, body[end:]]), changes

    def _wikilink(
        self, old: str, targets: Mapping[str, tuple[str, str]], *, is_in_table: bool, is_embed: bool
    ) -> str:
        target, label = parse_wikilink(old)
        file, title = targets.get(target.key, ("", ""))
        if not file or self._reaches(target.written, file):
            return old
        name = posixpath.basename(file)
        name = (name if self._reaches(name, file) else file).removesuffix(".md")
        shown = label or (target.written if target.key.startswith("name:") else title)
        shown = "" if is_embed and not label else re.sub(r"[\[\]|]", " ", shown).strip()
        bar = "\\|" if is_in_table or "\\|" in old else "|"
        anchor = f"#{target.anchor}" if target.anchor else ""
        return name + anchor + (bar + shown if shown and shown != name else "")

    def _reaches(self, written: str, file: str) -> bool:
        """Obsidian takes the one file whose path ends so."""
        is_note = file.endswith(".md") and not written.endswith(".md")
        ending = folded(f"/{written}{'.md' * is_note}")
        named = self._by_name.get(ending.rpartition("/")[2], [])
        is_whole = ending == folded(f"/{file}")
        return is_whole or [path for path in named if path.endswith(ending)] == [folded(f"/{file}")]


def _address(old: str, page: str, targets: Mapping[str, tuple[str, str]]) -> str:
    target = parse_href(old)
    file = targets.get(target.key, ("", ""))[0] if target else ""
    folder = posixpath.dirname(page)
    if not target or not file:
        return old
    reached = posixpath.normpath(posixpath.join(folder, target.written))
    if reached == file and not old.partition("#")[0].endswith("/"):
        return old
    anchor = f"#{quote(target.anchor)}" if target.anchor else ""
    return quote(posixpath.relpath(f"/{file}", f"/{folder}")) + anchor


def restore(body: str, changes: list[list[Any]]) -> str:
    pieces, end = [], 0
    for start, new, old in changes:
        pieces += [body[end:start], old]
        end = start + len(new)
    return "".join([*pieces, body[end:]])
