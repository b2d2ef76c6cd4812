"""What the compiler has to know of a checkout: the instructions that people wrote there."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lorewell_client.agent_files.checkout import Checkout
from lorewell_client.agent_files.places import (
    NESTED_NAMES,
    ROOT_FILES,
    holds_block,
    is_generated,
    is_searched,
)
from lorewell_client.agent_files.recipe import Recipe
from lorewell_client.agent_files.targets import TARGETS, is_loaded_by
from lorewell_client.agent_files.texts import lines_in

MOST_FILES = 2_000
MOST_BYTES = 10_000_000

_RULE_FOLDERS = [one.rule_folder for one in TARGETS.values() if one.rule_folder]
_SUBMODULE = re.compile(r"\s*path\s*=\s*(.+?)\s*")


@dataclass(frozen=True)
class Survey:
    files: dict[str, bytes] = field(default_factory=dict)
    # Where those that are symbolic links lead.
    links: dict[str, str] = field(default_factory=dict)
    # Folders in which no file can be put.
    blocked: set[str] = field(default_factory=set)


def survey_of(checkout: Checkout, recipe: Recipe) -> Survey:
    """A file that cannot be read is passed over. If it has to be written, that says why."""
    survey, targets = Survey(), recipe.written_targets
    for path in sorted(filter(str.isprintable, set(_candidates(checkout.root, targets)))):
        if is_generated(path) or not any(is_loaded_by(target, path) for target in targets):
            continue
        with suppress(checkout.error):
            if (real := checkout.real_path(path)) != path:
                survey.links[path] = real
            if content := checkout.read_hand_written(path):
                survey.files[path] = content
    if len(survey.files) > MOST_FILES or sum(map(len, survey.files.values())) > MOST_BYTES:
        raise checkout.error(
            f"The instruction files in {checkout.root} are over the limit of {MOST_FILES:,} files "
            f"or {MOST_BYTES:,} bytes."
        )
    return survey


def blocked_folders(checkout: Checkout, paths: Iterable[str]) -> set[str]:
    """Those of nested files that would land somewhere else, or in another repository."""
    nested = [path for path in paths if holds_block(path) and path not in ROOT_FILES]
    listed = lines_in(checkout.read(".gitmodules") or b"") if nested else []
    # In CI a submodule may be an empty folder.
    submodules = {checkout.root / match[1] for match in map(_SUBMODULE.fullmatch, listed) if match}
    return {posixpath.dirname(path) for path in nested if not _fits(checkout, path, submodules)}


def _fits(checkout: Checkout, path: str, submodules: set[Path]) -> bool:
    folders = list((checkout.root / path).parents)[: path.count("/")]
    try:
        real = checkout.real_path(path)
    except checkout.error:
        return False
    is_elsewhere = any(folder in submodules or (folder / ".git").exists() for folder in folders)
    return posixpath.dirname(real) == posixpath.dirname(path) and not is_elsewhere


def _candidates(root: Path, targets: tuple[str, ...]) -> Iterator[str]:
    yield from (*ROOT_FILES, ".claude/CLAUDE.md")
    for rules in _RULE_FOLDERS:
        for folder, _, names in os.walk(root / rules):
            yield from (Path(folder, name).relative_to(root).as_posix() for name in names)
    if not any(is_loaded_by(target, f"a/{name}") for target in targets for name in NESTED_NAMES):
        return
    for folder, below, names in os.walk(root):
        place = Path(folder)
        below[:] = [n for n in below if is_searched(n) and not os.path.lexists(place / n / ".git")]
        # On most Macs and on Windows, agents.md is AGENTS.md.
        present = {name.lower() for name in names}
        for name in NESTED_NAMES:
            if name.lower() in present:
                yield (place / name).relative_to(root).as_posix()
