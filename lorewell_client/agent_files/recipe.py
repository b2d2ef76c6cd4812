"""What a checkout is compiled from, and to. Its manifest remembers this."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lorewell_client.agent_files.targets import TARGET_NAMES
from lorewell_client.errors import ClientError

MOST_SPACES = 10
MODEL_NAME = r"[!-~]{1,200}"


@dataclass(frozen=True)
class Recipe:
    # The repository's own space comes first.
    spaces: tuple[str, ...] = ()
    targets: tuple[str, ...] = ("agents",)
    # Spells out how to use the files, for weaker models.
    is_explicit: bool = False
    # Gives a folder's rules an AGENTS.md in that folder.
    is_nested: bool = True
    # Leaves out the rules that tests found redundant or harmful with this model.
    model: str = ""

    @property
    def written_targets(self) -> tuple[str, ...]:
        """With those that they need. Claude Code reads AGENTS.md through an import."""
        names = set(self.targets)
        if "claude" in names or {"agents", "claude-rules"} <= names:
            names |= {"agents", "claude"}
        return tuple(name for name in TARGET_NAMES if name in names)


def model_name(written: str) -> str:
    """Empty for none."""
    if (name := written.strip()) and not re.fullmatch(MODEL_NAME, name):
        raise ClientError("A model's name has up to 200 ASCII characters, and no spaces.")
    return name


def target_names(written: Iterable[str]) -> tuple[str, ...]:
    """In their usual order. Each item may be a list with commas, and "all" names every target."""
    names = [name.strip().lower() for item in written for name in item.split(",")]
    for name in names:
        if name not in (*TARGET_NAMES, "all"):
            known = ", ".join(TARGET_NAMES)
            raise ClientError(f"There is no target {name[:60]!r}; use one of: {known}, or all.")
    return tuple(name for name in TARGET_NAMES if name in names or "all" in names)
