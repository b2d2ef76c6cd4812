"""The files of each compile target. The client keeps this list so that it need trust no server."""

from __future__ import annotations

import re
from typing import NamedTuple

NAME = "[a-z0-9-]{1,100}"
COPILOT_FILE = ".github/copilot-instructions.md"


class Target(NamedTuple):
    # A pattern for the files that are wholly Lorewell's.
    owns: str = ""
    # The file that people write in too, in which it keeps a block.
    block_in: str = ""
    # Any folder may have a file of that name.
    nests: bool = False
    # A pattern for the files that its agent loads, which people may have written.
    loads: str = ""
    # Where those are looked for, besides the files that may hold a block.
    rule_folder: str = ""


_AGENTS = r"(?:.+/)?AGENTS\.md"
_CLAUDE = r"(?:.+/)?CLAUDE\.md|\.claude/rules/.+\.md"
# They are compiled in this order, and the others build on the first.
TARGETS = {
    "agents": Target(block_in="AGENTS.md", nests=True, loads=_AGENTS),
    "claude": Target(block_in="CLAUDE.md", nests=True, loads=_CLAUDE),
    "claude-rules": Target(
        owns=rf"\.claude/rules/lorewell(?:-{NAME})?\.md", loads=_CLAUDE, rule_folder=".claude/rules"
    ),
    "cursor": Target(
        owns=rf"\.cursor/rules/lorewell(?:-{NAME})?\.mdc",
        loads=rf"{_AGENTS}|\.cursor/rules/.+\.mdc",
        rule_folder=".cursor/rules",
    ),
    "copilot": Target(
        owns=rf"\.github/instructions/lorewell-{NAME}\.instructions\.md",
        block_in=COPILOT_FILE,
        loads=rf"{_AGENTS}|\.github/(?:copilot-|instructions/.+\.)instructions\.md",
        rule_folder=".github/instructions",
    ),
    "gemini": Target(block_in="GEMINI.md", nests=True, loads=r"(?:.+/)?GEMINI\.md"),
    "memory": Target(block_in="MEMORY.md", loads=r"MEMORY\.md"),
    "skills": Target(owns=rf"\.agents/skills/lorewell-{NAME}/SKILL\.md"),
    "claude-skills": Target(owns=rf"\.claude/skills/lorewell-{NAME}/SKILL\.md"),
    "llms": Target(owns=r"llms\.txt"),
}
TARGET_NAMES = tuple(TARGETS)


def is_loaded_by(target: str, path: str) -> bool:
    return bool(re.fullmatch(TARGETS[target].loads, path))
