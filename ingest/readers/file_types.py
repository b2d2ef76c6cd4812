"""What a file's name and place say about it."""

import re
from pathlib import PurePosixPath

_MARKDOWN_SUFFIXES = frozenset(
    {".md", ".markdown", ".mdown", ".mdwn", ".mkd", ".mkdn", ".mkdown", ".mdx", ".mdc"}
)
_RULE_DOTFILES = frozenset({".cursorrules", ".windsurfrules", ".clinerules"})
_RULE_STEMS = frozenset({"AGENTS", "AGENT", "CLAUDE", "GEMINI"})
_RULE_NAME = re.compile(r"([a-z]+)(?:\.local|\.override)?\.md", re.IGNORECASE)
_RULE_FOLDER = re.compile(r"(?:^|/)\.(cursor|claude|github)/(?:rules|instructions)/", re.IGNORECASE)
_INDEX_STEMS = frozenset({"index", "_index", "readme", "home"})


def is_readable(path: str) -> bool:
    file = PurePosixPath(path.lower())
    return file.suffix in _MARKDOWN_SUFFIXES or file.name in _RULE_DOTFILES


def is_index(path: str) -> bool:
    return PurePosixPath(path.lower()).stem in _INDEX_STEMS


def rule_folder_owner(path: str) -> str:
    """The tool whose folder of rules holds this file: "cursor", "claude", "github" or ""."""
    match = _RULE_FOLDER.search(path)
    return match[1].lower() if match else ""


def is_rule_file(path: str) -> bool:
    file = PurePosixPath(path)
    if file.name.lower() in {*_RULE_DOTFILES, "copilot-instructions.md"}:
        return True
    if rule_folder_owner(path):
        return is_readable(path) and file.name.lower() != "readme.md"
    match = _RULE_NAME.fullmatch(file.name)
    if not match:
        return False
    # Further down, "agents.md" or "Claude.md" is usually a page about that subject.
    is_at_top = str(file.parent).lower() in {".", ".claude", ".gemini"}
    return (match[1].upper() if is_at_top else match[1]) in _RULE_STEMS
