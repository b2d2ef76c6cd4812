"""Where a rule applies, from its file's place and frontmatter."""

import glob
import re
from dataclasses import dataclass
from typing import Any

from ingest.readers import prose
from ingest.readers.file_types import rule_folder_owner
from ingest.readers.frontmatter import Frontmatter, as_text, comparable_key

_GLOB_KEYS = ("globs", "paths", "applyTo")
SCOPE_KEYS = frozenset(map(comparable_key, (*_GLOB_KEYS, "alwaysApply", "description")))
_MAX_WHEN = 200
_TOOL_FOLDERS = frozenset({".cursor", ".claude", ".github", ".gemini", ".agents"})
_EVERYTHING = frozenset({"*", "**", "**/*"})
# Commas separate globs, except inside braces: *.{ts,tsx}
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,\n])+")


@dataclass(frozen=True)
class Scope:
    placement: str
    paths: tuple[str, ...]
    when: str


def governed_folder(path: str) -> str:
    """The folder whose files a rule file is about; "" for the whole source."""
    folders = path.split("/")[:-1]
    tool = next((at for at, name in enumerate(folders) if name.lower() in _TOOL_FOLDERS), None)
    return "/".join(folders[:tool])


def find_scope(path: str, frontmatter: Frontmatter) -> Scope:
    is_cursor_rule = rule_folder_owner(path) == "cursor" or path.lower().endswith(".mdc")
    # A Cursor rule kept outside .cursor is in a collection, not in the folder it governs.
    folder = "" if is_cursor_rule and not rule_folder_owner(path) else governed_folder(path)
    prefix = f"{glob.escape(folder)}/" if folder else ""
    when = prose.shorten(frontmatter.text("description"), _MAX_WHEN)
    globs = _globs(frontmatter.get(*_GLOB_KEYS))
    always_apply = frontmatter.text("alwaysApply").partition("#")[0].strip().lower()
    is_always = always_apply in {"true", "yes", "on", "1"} or bool(_EVERYTHING & set(globs))

    if globs and not is_always:
        paths = tuple(_within(prefix, pattern) for pattern in globs)
        default = prose.shorten(f"When working on {', '.join(paths)}", _MAX_WHEN)
        return Scope("paths", paths, when or default)
    if not is_always and (is_cursor_rule or rule_folder_owner(path) == "github"):
        return Scope("search", (), when or "When asked for by name")
    if folder:
        default = prose.shorten(f"When working in {folder}/", _MAX_WHEN)
        return Scope("paths", (f"{prefix}**",), when or default)
    return Scope("always", (), when or "Always")


def other_keys(frontmatter: Frontmatter) -> dict[str, Any]:
    """The frontmatter that a scope does not hold in full."""
    return {
        key: value
        for key, value in frontmatter.values.items()
        if comparable_key(key) not in SCOPE_KEYS
        or (comparable_key(key) == "description" and len(as_text(value)) > _MAX_WHEN)
    }


def _globs(value: Any) -> list[str]:
    if isinstance(value, dict):
        # YAML reads the glob {a,b} as a mapping.
        return ["{" + ",".join(value) + "}"]
    items = value if isinstance(value, list) else [_without_brackets(as_text(value))]
    found = [piece.strip(" \"'") for item in items for piece in _GLOB.findall(as_text(item))]
    return list(dict.fromkeys(pattern.removeprefix("./") for pattern in found if pattern))


def _without_brackets(text: str) -> str:
    text = text.partition(" #")[0].strip()
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def _within(prefix: str, pattern: str) -> str:
    if not prefix:
        return pattern
    if pattern.startswith("!"):
        return f"!{_within(prefix, pattern[1:])}"
    if pattern.startswith(prefix):
        return pattern
    return f"{prefix}{pattern.lstrip('/')}" if "/" in pattern else f"{prefix}**/{pattern}"
