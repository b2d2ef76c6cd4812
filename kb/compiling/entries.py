"""The ways in which a rule, a scope or a page is shown in a file that holds several."""

from kb.compiling import phrases
from kb.compiling.approved import Page
from kb.compiling.library import Library, Scope
from kb.compiling.paths import relative
from kb.texts import counted

APPLIES = "Applies: "
CHECK = "Check with: "
STALE = "May be out of date: a page that it derives from has changed since."

_MOST_SHORT_BYTES = 140


def whole_rule(library: Library, rule: Page, *, in_file: str, level: int) -> str:
    notes = [STALE] if rule.is_stale else []
    if rule.when and not _only_repeats_its_paths(rule):
        notes.append(APPLIES + phrases.label(rule.when))
    if check := str(rule.content.fields.get("check", "")).strip():
        notes.append(CHECK + phrases.code(check))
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
    return line + " (May be out of date.)" * page.is_stale


def short_line(page: Page, *, in_file: str) -> str:
    """Short enough that every pin has room, and plain enough for the parsers of llms.txt."""
    title = _short(page.content.title)
    label = title.replace("[", "(").replace("]", ")")
    line = f"- {phrases.link(label, relative(page.path, to_file=in_file))}"
    about = (page.when if page.placement == "request" else "") or page.content.description
    notes = [
        f"For {_some_globs(page.globs)}." if page.placement == "paths" else "",
        "May be out of date." * page.is_stale,
        phrases.label(_short(about)) * (phrases.words(about) not in phrases.words(title)),
    ]
    return ": ".join(filter(None, [line, " ".join(filter(None, notes))]))


def scope_line(scope: Scope, *, in_file: str, held_in: str = "") -> str:
    rules = counted(len(scope.rules), "rule")
    return f"- {globs_of(scope)}: [{rules}]({relative(held_in or scope.path, to_file=in_file)})"


def globs_of(scope: Scope) -> str:
    return ", ".join(map(phrases.code, scope.globs))


def _short(text: str) -> str:
    fitting = text.encode()[:_MOST_SHORT_BYTES].decode(errors="ignore")
    return phrases.shortened(text, len(fitting))


def _some_globs(globs: tuple[str, ...]) -> str:
    if len("`, `".join(globs).encode()) > _MOST_SHORT_BYTES:
        return "certain paths"
    return ", ".join(map(phrases.code, globs))


def _only_repeats_its_paths(rule: Page) -> bool:
    """As "When working in src/" does, which an import gives a rule that states no occasion."""
    named = set(phrases.words(" ".join(rule.globs)).split())
    said = set(phrases.words(rule.when).split())
    return rule.placement == "paths" and said <= named | {"when", "working", "in", "on"}
