"""The formats that spaces can be compiled to, and compiling them together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kb.compiling.folder import folder_sheets
from kb.compiling.formats import imports, listings, rule_files, skills
from kb.compiling.library import Feed, Library
from kb.compiling.result import Compiled, placements
from kb.compiling.setting import Output, Setting
from kb.compiling.sheets import files_of
from kb.errors import InvalidInput
from lorewell_client.agent_files.recipe import MOST_SPACES, Recipe
from lorewell_client.agent_files.survey import Survey


@dataclass(frozen=True)
class Format:
    label: str
    read_by: str
    build: Callable[[Setting], Output]


FORMATS = {
    "agents": Format("AGENTS.md", "Codex, Cursor, Copilot and most other agents", imports.agents),
    "claude": Format("CLAUDE.md", "Claude Code, as an import of AGENTS.md", imports.claude),
    "claude-rules": Format("Claude rules", "Claude Code", rule_files.claude_rules),
    "cursor": Format("Cursor", "Cursor", rule_files.cursor),
    "copilot": Format("Copilot", "GitHub Copilot", rule_files.copilot),
    "gemini": Format("GEMINI.md", "Gemini CLI", imports.gemini),
    "memory": Format("MEMORY.md", "any agent that keeps an index of its memory", listings.memory),
    "skills": Format("Skills", "Codex, Cursor, Copilot and Gemini CLI", skills.skills),
    "claude-skills": Format("Claude skills", "Claude Code", skills.claude_skills),
    "llms": Format("llms.txt", "any model that is pointed at it", listings.llms),
}


def compile_repository(feeds: Sequence[Feed], recipe: Recipe, survey: Survey) -> Compiled:
    """`feeds` stand for the recipe's spaces. It writes nothing."""
    if len(feeds) > MOST_SPACES:
        raise InvalidInput(f"At most {MOST_SPACES} spaces can feed one repository.")
    return compiled_from(Setting(Library(*feeds[0], feeds[1:], model=recipe.model), recipe, survey))


def compiled_from(setting: Setting) -> Compiled:
    library = setting.library
    linked = sorted(folder_sheets(library), key=lambda sheet: sheet.path)
    outputs = {}
    for name in setting.recipe.written_targets:
        outputs[name] = FORMATS[name].build(setting)
        setting.shared = outputs.get("agents")
    loaded = {sheet.path: sheet for output in outputs.values() for sheet in output.sheets}
    first = next(iter(outputs.values()))
    main = first.sheets[0]
    return Compiled(
        files_of(setting.recipe, [*loaded.values(), *linked], library.attachments),
        main.text,
        main.size.lines,
        main.size.bytes,
        *placements(library, first),
        warnings=library.warnings + setting.warnings + _unshown_pins(library, outputs),
        sheets={name: output.sheets for name, output in outputs.items()},
    )


def _unshown_pins(library: Library, outputs: dict[str, Output]) -> list[str]:
    warnings = {}
    for output in outputs.values():
        shown = {page for sheet in output.sheets for e in sheet.entries for page in e.pages}
        if missing := len(set(library.pinned) - shown - output.standing.keys()):
            path = output.sheets[0].path
            warnings[path] = f"{path} has no room for {missing:,} of the pinned pages."
    return list(warnings.values())
