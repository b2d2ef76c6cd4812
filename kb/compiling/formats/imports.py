"""AGENTS.md, and the files that do no more than import it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from kb.compiling.approved import Page
from kb.compiling.formats.nested import nested_output
from kb.compiling.setting import Output, Setting
from kb.compiling.sheets import Sheet
from kb.compiling.source import Source
from kb.texts import counted

AGENTS_FILE = "AGENTS.md"


def agents(setting: Setting) -> Output:
    return nested_output(setting, target="agents", name=AGENTS_FILE)


def claude(setting: Setting) -> Output:
    return _importing(setting, target="claude", name="CLAUDE.md", line=f"@{AGENTS_FILE}")


def gemini(setting: Setting) -> Output:
    if setting.shared is None:
        return nested_output(setting, target="gemini", name="GEMINI.md")
    return _importing(setting, target="gemini", name="GEMINI.md", line=f"@./{AGENTS_FILE}")


def warn_of_repeats(
    setting: Setting, sheets: Iterable[Sheet], *, target: str, name: str = ""
) -> None:
    """Another agent needs these rules in AGENTS.md, so only a person can remove the other copy."""
    repeats = Counter(
        (sheet.path, path)
        for sheet in sheets
        for path in _repeats(setting, sheet, target, name).values()
    )
    setting.warnings += [
        f"{path} repeats {counted(count, 'rule')} of {ours}, and an agent loads both. "
        f"Delete the copies in {path}."
        for (ours, path), count in repeats.items()
    ]


def _repeats(setting: Setting, sheet: Sheet, target: str, name: str) -> dict[Page, str]:
    rules = [entry.pages[0] for entry in sheet.entries if entry.level]
    beside = [posixpath.join(posixpath.dirname(sheet.path), name)] if name else []
    return setting.standing(rules, target=target, beside=beside)


def _importing(setting: Setting, *, target: str, name: str, line: str) -> Output:
    assert setting.shared
    main, *nested = setting.shared.sheets
    needless = {
        sheet.path
        for sheet in nested
        if len(_repeats(setting, sheet, target, name)) == len(sheet.offered)
        and not setting.own_text(sheet.path).strip()
    }
    imported = [
        path for path in (main.path, *setting.shared.nested.values()) if path not in needless
    ]
    importers = [posixpath.join(posixpath.dirname(path), name) for path in imported]
    sheets = [
        Sheet(setting.frame(importer), ["", line, ""])
        for importer, path in zip(importers, imported, strict=True)
        if not _loads_already(setting, importer, path)
    ]
    loaded = [sheet for sheet in setting.shared.sheets if sheet.path not in needless]
    warn_of_repeats(setting, loaded, target=target, name=name)
    return replace(setting.shared, sheets=[*loaded, *sheets])


def _loads_already(setting: Setting, importer: str, imported: str) -> bool:
    twin = posixpath.join(posixpath.dirname(importer), "CLAUDE.md")
    # Where GEMINI.md and CLAUDE.md are one file, the import for Claude Code serves both.
    has_twin = importer != twin and "claude" in setting.recipe.written_targets
    if any(setting.is_same_file(importer, path) for path in [imported, *[twin] * has_twin]):
        return True
    importers = [importer, *[".claude/CLAUDE.md"] * (importer == "CLAUDE.md")]
    return any(imported in _imports_of(setting, path) for path in importers)


def _imports_of(setting: Setting, path: str) -> set[str]:
    tokens = Source(setting.own_text(path)).tokens
    prose = " ".join(token.content for token in tokens if token.type == "inline")
    return {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
        for written in re.findall(r"(?<!\S)@(\S+\.md)\b", re.sub(r"`[^`]*`", "", prose))
    }
