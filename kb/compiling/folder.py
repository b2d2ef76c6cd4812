"""The files under .lorewell/, which every target links into."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from kb.compiling import phrases
from kb.compiling.approved import Page
from kb.compiling.entries import globs_of, page_line, scope_line, whole_rule
from kb.compiling.library import Library, Scope
from kb.compiling.manifest import MANIFEST, manifest_of
from kb.compiling.paths import INDEX
from kb.models import Space

ALWAYS = "Rules that always apply"
SCOPED = "Rules for certain paths"
ON_REQUEST = "Instructions to read when they apply"
DECISIONS = "Decisions"

_CODE_FIELDS = ("check", "paths", "commands", "errors")
# The first is shown by where a rule is listed. The second can name decisions no longer in force.
_UNSHOWN_FIELDS = ("placement", "recorded_status")


def folder_files(library: Library) -> dict[str, bytes]:
    texts = {page.path: _page_text(library, page) for page in library.pages}
    texts |= {scope.path: _scope_text(library, scope) for scope in library.scopes}
    texts[INDEX] = _index_text(library)
    files = {path: text.encode() for path, text in texts.items()} | library.attachments
    return dict(sorted(files.items())) | {MANIFEST: manifest_of(files)}


def search_hint(space: Space) -> str:
    command = f'lorewell search "your question" --space {shlex.quote(space.slug)}'
    return f"To search the whole wiki, run {phrases.code(command)}."


def _page_text(library: Library, page: Page) -> str:
    content = page.content
    body = library.body_of(page, in_file=page.path, level=1)
    is_repeated = phrases.words(content.description) in phrases.words(f"{content.title} {body}")
    return _document(
        phrases.heading(1, content.title),
        "" if is_repeated else phrases.phrase(content.description),
        *_field_lines(library, page),
        body,
    )


def _field_lines(library: Library, page: Page) -> Iterator[str]:
    contract = library.contracts.get(page.content.kind)
    for name, schema in contract.fields.items() if contract else ():
        value = page.when if name == "when" else page.content.fields.get(name)
        if name not in _UNSHOWN_FIELDS and value not in (None, "", []):
            show = phrases.code if name in _CODE_FIELDS else phrases.label
            values = value if isinstance(value, list) else [value]
            shown = ", ".join(show(_as_text(item)) for item in values)
            yield f"{phrases.phrase(str(schema.get('title', name)))}: {shown}"


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _scope_text(library: Library, scope: Scope) -> str:
    return _document(
        f"# Rules for {globs_of(scope)}",
        "These apply only to files that match those paths.",
        *(whole_rule(library, rule, in_file=scope.path, level=2) for rule in scope.rules),
    )


def _index_text(library: Library) -> str:
    sections: dict[str, list[str]] = {ALWAYS: [], SCOPED: [], ON_REQUEST: [], DECISIONS: []}
    for scope in library.scopes:
        sections[SCOPED].append(scope_line(scope, in_file=INDEX))
        sections[SCOPED] += [f"  {page_line(rule, in_file=INDEX)}" for rule in scope.rules]
    for page in library.pages:
        if page.placement != "paths":
            lines = sections.setdefault(_section_of(library, page), [])
            lines.append(page_line(page, in_file=INDEX))
    return _document(
        phrases.heading(1, f"{library.space.name}: everything approved for agents"),
        "`lorewell compile` writes this folder from the team's wiki, so change a page there. "
        + search_hint(library.space),
        *(
            "\n".join([phrases.heading(2, name), "", *lines])
            for name, lines in sections.items()
            if lines
        ),
    )


def _section_of(library: Library, page: Page) -> str:
    if page.placement:
        return ALWAYS if page.placement == "always" else ON_REQUEST
    if page.content.kind == "decision":
        return DECISIONS
    contract = library.contracts.get(page.content.kind)
    return f"{contract.label} pages" if contract else "Other pages"


def _document(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"
