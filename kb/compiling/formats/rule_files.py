"""Folders of rules, whose frontmatter tells an agent which files each applies to."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from kb.compiling.formats.frontmatter import quoted, top
from kb.compiling.formats.imports import AGENTS_FILE, warn_of_repeats
from kb.compiling.globs import portable
from kb.compiling.layout import main_sheet
from kb.compiling.scoped import MOST_SCOPED_FILES, scope_entries, scope_sheet
from kb.compiling.setting import Output, Setting
from kb.compiling.sheets import Frame, Sheet
from lorewell_client.agent_files.places import FOLDER
from lorewell_client.agent_files.targets import COPILOT_FILE


@dataclass(frozen=True)
class _Dialect:
    target: str
    # With {} for a scope's name.
    scoped_path: str
    fields: Callable[[list[str]], list[str]]
    # Hand-written files that its agent always loads.
    beside: list[str]


def claude_rules(setting: Setting) -> Output:
    dialect = _Dialect(
        "claude-rules",
        ".claude/rules/lorewell-{}.md",
        lambda globs: ["paths:", *(f"  - {quoted(glob)}" for glob in globs)],
        ["CLAUDE.md", ".claude/CLAUDE.md"],
    )
    return _output(setting, dialect, Frame(".claude/rules/lorewell.md", before=top()))


def cursor(setting: Setting) -> Output:
    dialect = _Dialect("cursor", ".cursor/rules/lorewell-{}.mdc", _cursor_fields, [AGENTS_FILE])
    always = top("description: The team's rules and decisions", "alwaysApply: true")
    if setting.shared:
        warn_of_repeats(setting, setting.shared.sheets, target="cursor")
    return _output(setting, dialect, Frame(".cursor/rules/lorewell.mdc", before=always))


def copilot(setting: Setting) -> Output:
    dialect = _Dialect(
        "copilot",
        ".github/instructions/lorewell-{}.instructions.md",
        lambda globs: [f"applyTo: {quoted(','.join(globs))}"],
        [COPILOT_FILE, AGENTS_FILE],
    )
    frame = setting.frame(COPILOT_FILE)
    output = _output(setting, dialect, frame)
    if setting.shared and not setting.is_same_file(COPILOT_FILE, AGENTS_FILE):
        warn_of_repeats(setting, setting.shared.sheets, target="copilot", name=COPILOT_FILE)
        # Copilot reads AGENTS.md by itself in some editors only.
        line = "The team's rules are in [AGENTS.md](../AGENTS.md). Read it unless it is loaded."
        output.sheets.append(Sheet(frame, [line]))
    return output


def _cursor_fields(globs: list[str]) -> list[str]:
    """Cursor takes quotes for part of a glob, and bare YAML cannot start with `*`.

    So the list starts with a plain path, if need be one that matches nothing.
    """
    plain = next((glob for glob in globs if re.match(r"[\w.][^/]*/", glob)), f"{FOLDER}/none")
    return [f"globs: {','.join(dict.fromkeys([plain, *globs]))}", "alwaysApply: false"]


def _output(setting: Setting, dialect: _Dialect, main: Frame) -> Output:
    """Beside AGENTS.md, which these agents read too, only the scopes that it cannot nest."""
    library, shared = setting.library, setting.shared
    scopes = [scope for scope in library.scopes if not (shared and scope in shared.nested)]
    scopes = sorted((one for one in scopes if portable(one.globs)), key=lambda one: one.priority)
    scopes = scopes[:MOST_SCOPED_FILES]
    rules = [*([] if shared else library.rules), *(rule for one in scopes for rule in one.rules)]
    standing = setting.standing(rules, target=dialect.target, beside=dialect.beside)
    sheets = [*shared.sheets] if shared else [main_sheet(setting, main, standing, {})]
    for scope in scopes:
        path = dialect.scoped_path.format(PurePosixPath(scope.path).stem)
        frame = Frame(path, before=top(*dialect.fields(portable(scope.globs))))
        entries = scope_entries(library, scope, frame, standing)
        if entries.rules and (sheet := scope_sheet(scope, frame, entries)):
            sheets.append(sheet)
    return Output(sheets, standing | (shared.standing if shared else {}))
