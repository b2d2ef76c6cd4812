"""The ways in which a rule, a scope or a page is shown in a file that holds several."""

from kb.compiling import phrases
from kb.compiling.approved import Page
from kb.compiling.library import Library, Scope
from kb.compiling.paths import relative


def whole_rule(library: Library, rule: Page, *, in_file: str, level: int) -> str:
    notes = []
    if rule.when and not _only_repeats_its_paths(rule):
        notes.append(f"Applies: {phrases.label(rule.when)}")
    if check := str(rule.content.fields.get("check", "")).strip():
        notes.append(f"Check with: {phrases.code(check)}")
    body = library.body_of(rule, in_file=in_file, level=level)
    parts = ["\n".join(notes), body or phrases.phrase(rule.content.description)]
    text = "\n\n".join(filter(None, parts))
    return f"{phrases.heading(level, rule.content.title)}\n{text}".rstrip()


def page_line(page: Page, *, in_file: str) -> str:
    title, description = page.content.title, page.content.description
    line = f"- {phrases.link(title, relative(page.path, to_file=in_file))}"
    if description and phrases.words(description) not in phrases.words(title):
        line += f": {phrases.summary(description)}"
    if page.when and page.when != description and not _only_repeats_its_paths(page):
        line += f" (Applies: {phrases.summary(page.when)})"
    return line


def scope_line(scope: Scope, *, in_file: str) -> str:
    rules = phrases.counted(len(scope.rules), "rule")
    return f"- {globs_of(scope)}: [{rules}]({relative(scope.path, to_file=in_file)})"


def globs_of(scope: Scope) -> str:
    return ", ".join(map(phrases.code, scope.globs))


def _only_repeats_its_paths(rule: Page) -> bool:
    """As "When working in src/" does, which an import gives a rule that states no occasion."""
    named = set(phrases.words(" ".join(rule.globs)).split())
    said = set(phrases.words(rule.when).split())
    return rule.placement == "paths" and said <= named | {"when", "working", "in", "on"}
