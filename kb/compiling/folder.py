"""The files under .lorewell/, which every target links into."""

from collections.abc import Iterator

from kb.compiling import phrases
from kb.compiling.approved import Page
from kb.compiling.budget import MOST_LINES
from kb.compiling.entries import STALE, globs_of, page_line, scope_line, whole_rule
from kb.compiling.library import Library, Scope
from kb.compiling.paths import INDEX
from kb.compiling.sheets import Frame, Pieces, Sheet
from kb.compiling.wording import ALWAYS, DECISIONS, ON_REQUEST, SCOPED, search_hint
from kb.json_text import text_or_json

_CODE_FIELDS = ("check", "paths", "commands", "errors")
# The first is shown by where a rule is listed. The second can name decisions no longer in force.
_UNSHOWN_FIELDS = ("placement", "recorded_status")


def folder_sheets(library: Library) -> list[Sheet]:
    return [
        *(_page_sheet(library, page) for page in library.pages),
        *(_scope_sheet(library, scope) for scope in library.scopes),
        _index_sheet(library),
    ]


def page_text(library: Library, page: Page) -> str:
    content = page.content
    body = library.body_of(page, in_file=page.path, level=1)
    is_repeated = phrases.words(content.description) in phrases.words(f"{content.title} {body}")
    parts = [
        phrases.heading(1, content.title),
        STALE if page.is_stale else "",
        "" if is_repeated else phrases.phrase(content.description),
        *_field_lines(library, page),
        body,
    ]
    return "\n\n".join(filter(None, parts))


def _page_sheet(library: Library, page: Page) -> Sheet:
    frame = Frame(page.path)
    return Sheet(frame, [frame.entry(page_text(library, page), [page], level=1)])


def _field_lines(library: Library, page: Page) -> Iterator[str]:
    contract = library.contracts_by_space[page.space.pk].get(page.content.kind)
    for name, schema in contract.fields.items() if contract else ():
        value = page.when if name == "when" else page.content.fields.get(name)
        if name not in _UNSHOWN_FIELDS and value not in (None, "", []):
            show = phrases.code if name in _CODE_FIELDS else phrases.label
            values = value if isinstance(value, list) else [value]
            shown = ", ".join(show(text_or_json(item)) for item in values)
            yield f"{phrases.phrase(str(schema.get('title', name)))}: {shown}"


def _scope_sheet(library: Library, scope: Scope) -> Sheet:
    frame = Frame(scope.path)
    pieces: Pieces = [f"# Rules for {globs_of(scope)}", ""]
    pieces += ["These apply only to files that match those paths.", ""]
    for rule in scope.rules:
        text = whole_rule(library, rule, in_file=scope.path, level=2)
        pieces.append(frame.entry(text + "\n" * (rule is not scope.rules[-1]), [rule], level=2))
    return Sheet(frame, pieces)


def _index_sheet(library: Library) -> Sheet:
    frame = Frame(INDEX)
    sections: dict[str, Pieces] = {ALWAYS: [], SCOPED: [], ON_REQUEST: [], DECISIONS: []}
    for scope in library.scopes:
        sections[SCOPED].append(frame.entry(scope_line(scope, in_file=INDEX), scope.rules))
        for rule in scope.rules:
            sections[SCOPED].append(frame.entry(f"  {page_line(rule, in_file=INDEX)}", [rule]))
    for page in library.pages:
        if page.placement != "paths":
            lines = sections.setdefault(_section_of(library, page), [])
            lines.append(frame.entry(page_line(page, in_file=INDEX), [page]))
    is_long = len(library.pages) > MOST_LINES
    pieces: Pieces = [
        phrases.heading(1, f"{library.space.name}: everything approved for agents"),
        "",
        "Lorewell writes this folder from the team's wiki, so change a page there. "
        + "This list is long: search it for your subject, and read only what matches. " * is_long
        + search_hint(library.space),
    ]
    for name, lines in sections.items():
        pieces += ["", phrases.heading(2, name), "", *lines] if lines else []
    return Sheet(frame, pieces)


def _section_of(library: Library, page: Page) -> str:
    if page.placement:
        return ALWAYS if page.placement == "always" else ON_REQUEST
    if page.content.kind == "decision":
        return DECISIONS
    contract = library.contracts_by_space[page.space.pk].get(page.content.kind)
    return f"{contract.label} pages" if contract else "Other pages"
