"""The only paths that a compile may write, whatever a server, a page or a manifest names."""

from __future__ import annotations

import re

from lorewell_client.agent_files.targets import NAME, TARGETS

FOLDER = ".lorewell"
MANIFEST = f"{FOLDER}/manifest.txt"

_LINKED_FILE = rf"\.lorewell/(?:spaces/{NAME}/)?(?:[a-z]{{1,20}}/)?{NAME}(?:\.[a-z0-9]{{1,12}})?"
_OWN_FILE = re.compile(
    "|".join([_LINKED_FILE, *(one.owns for one in TARGETS.values() if one.owns)])
)
NESTED_NAMES = tuple(one.block_in for one in TARGETS.values() if one.nests)
ROOT_FILES = tuple(one.block_in for one in TARGETS.values() if one.block_in)

# No leading dot, and no "~", with which Windows has a second name for .git.
_FOLDER_NAME = re.compile(r"[\w@+](?:[\w@+.-]{0,78}[\w+])?", re.ASCII)
# Git usually ignores the first group, or a build empties them. Windows cannot create the second.
_UNFIT_FOLDER = re.compile(
    r"node_modules|vendor|venv|site-packages|__pycache__|dist|build|target|out|coverage|tmp"
    r"|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?"
    r"|(?:agents|claude|gemini|memory)\.md|llms\.txt"
    # No repository has the folder whose name a redaction rewrote.
    r"|.*redacted-[0-9a-f]{6}.*",
    re.IGNORECASE,
)
_LONGEST_FOLDER = 160


def is_generated(path: str) -> bool:
    """Wholly Lorewell's, unlike a file that has a block in it."""
    return bool(_OWN_FILE.fullmatch(path))


def holds_block(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return path in ROOT_FILES or (name in NESTED_NAMES and can_nest_in(folder))


def is_writable(path: str) -> bool:
    return is_generated(path) or holds_block(path)


def can_nest_in(folder: str) -> bool:
    """Whether its name lets it have an AGENTS.md of its own."""
    return len(folder) <= _LONGEST_FOLDER and all(
        _FOLDER_NAME.fullmatch(name) and not _UNFIT_FOLDER.fullmatch(name)
        for name in folder.split("/")
    )


def is_searched(folder_name: str) -> bool:
    """For hand-written instructions."""
    return not folder_name.startswith(".") and not _UNFIT_FOLDER.fullmatch(folder_name)
