"""Directives. One that is not known here becomes a placeholder that shows its source."""

import textwrap
from collections.abc import Callable
from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive
from docutils.parsers.rst.directives import body, misc, tables

from ingest.readers.rst import inclusion, objects
from ingest.readers.rst.calls import Call, call_of
from ingest.readers.rst.nodes import Callout, Toctree
from ingest.readers.rst.roles import split_title

Handler = Callable[[Call], list[nodes.Node]]

_TONES = ("attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning")
_NOTICES = {
    "versionadded": ("note", "Added in version"),
    "versionchanged": ("note", "Changed in version"),
    "versionremoved": ("warning", "Removed in version"),
    "deprecated": ("warning", "Deprecated since version"),
    "deprecated-removed": ("warning", "Deprecated since, and removed in, versions"),
}
# The banners of Python's enhancement proposals.
_BANNERS = {
    "canonical-doc": "This is a historical document. The current documentation is elsewhere",
    "canonical-pypa-spec": "This is a historical document. The current specification is elsewhere",
    "canonical-typing-spec": "This is a historical document. The typing specification is current",
    "rejected": "Rejected",
    "superseded": "Superseded",
    "withdrawn": "Withdrawn",
}


def _callout(call: Call, tone: str, title: str) -> Callout:
    return Callout("", nodes.title("", "", *call.inline(title)), tone=tone)


def _admonition(call: Call) -> list[nodes.Node]:
    tone, title = ("note", "See also") if call.name == "seealso" else (call.name, "")
    callout = _callout(call, tone, title)
    # The text may start on the directive's own line, and run on past the first blank one.
    lines = call.head + call.content
    return [call.parsed(callout, lines)]


def _titled(call: Call) -> list[nodes.Node]:
    tone = next((word for word in call.options.get("class", "").split() if word in _TONES), "note")
    return [call.parsed(_callout(call, tone, call.argument))]


def _version_notice(call: Call) -> list[nodes.Node]:
    tone, words = _NOTICES[call.name.replace("version-", "version")]
    count = 2 if call.name == "deprecated-removed" else 1
    parts = call.argument.split(" ", count)
    callout = _callout(call, tone, f"{words} {', '.join(parts[:count])}")
    callout += [nodes.paragraph("", "", *call.inline(text)) for text in parts[count:]]
    return [call.parsed(callout)]


def _banner(call: Call) -> list[nodes.Node]:
    callout = _callout(call, "important", _BANNERS[call.name])
    callout += nodes.paragraph("", "", *call.inline(call.argument))
    return [call.parsed(callout)]


def _code(call: Call) -> list[nodes.Node]:
    head = list(call.head)
    takes_language = call.name in ("code", "code-block", "sourcecode")
    language = head.pop(0).strip() if head and takes_language else _LANGUAGES.get(call.name)
    code = textwrap.dedent("\n".join([*head, *call.content]))
    block = nodes.literal_block(language=language or "", code=code)
    return [*_anchor(call), *call.lead_in(call.options.get("caption", "")), block]


def _image(call: Call) -> list[nodes.Node]:
    image: nodes.Node = nodes.image(uri=call.argument, alt=call.options.get("alt", ""))
    target = "".join(call.options.get("target", "").split())
    if target.endswith("_"):
        name = nodes.fully_normalize_name(call.options["target"][:-1].strip("`"))
        image = nodes.reference("", "", image, refname=name)
        call.directive.state.document.note_refname(image)
    elif target:
        image = nodes.reference("", "", image, refuri=target)
    if type(call.directive.state).__name__ == "SubstitutionDef":
        return [image]
    return [*_anchor(call), nodes.paragraph("", "", image), call.parsed(nodes.container())]


def _anchor(call: Call) -> list[nodes.Node]:
    name = nodes.fully_normalize_name(call.options.get("name", ""))
    if not name:
        return []
    target = nodes.target(names=[name])
    call.directive.state.document.note_explicit_target(target)
    return [target]


def _toctree(call: Call) -> list[nodes.Node]:
    entries = [split_title(line) for line in (*call.head, *call.content) if line.strip()]
    caption = "" if "hidden" in call.options else call.options.get("caption", "")
    return [*call.lead_in(caption), Toctree(entries=entries, options=call.options)]


def _glossary(call: Call) -> list[nodes.Node]:
    return [call.parsed(nodes.container(is_glossary=True), call.head + call.content)]


def _wrapper(call: Call) -> list[nodes.Node]:
    return [call.parsed(nodes.container())]


def _conditional(call: Call) -> list[nodes.Node]:
    """There is no build to test the condition against, so the text is read as if it held."""
    machine = call.directive.state_machine
    source = machine.get_source_and_line(call.directive.lineno)[0]
    machine.insert_input(list(call.content), str(source or call.context.path))
    return []


def _labelled(call: Call) -> list[nodes.Node]:
    return [*call.lead_in(call.argument), *_wrapper(call)]


def _code_tab(call: Call) -> list[nodes.Node]:
    language, _, label = call.argument.partition(" ")
    code = nodes.literal_block(language=language, code="\n".join(call.content))
    return [*call.lead_in(label or language), code]


def _credit(call: Call) -> list[nodes.Node]:
    return [nodes.paragraph("", "Author: ", *call.inline(call.argument))]


def _set_language(call: Call) -> list[nodes.Node]:
    return [nodes.comment(language=call.argument)]


def _set_default_role(call: Call) -> list[nodes.Node]:
    call.context.default_role = call.argument.lower()
    return []


def _nothing(call: Call) -> list[nodes.Node]:
    """It only steers the site generator, or repeats what a page here shows anyway."""
    return []


_LANGUAGES = {
    **dict.fromkeys(["doctest", "ipython"], "pycon"),
    **dict.fromkeys(["testoutput", "productionlist"], "text"),
    **dict.fromkeys(["graphviz", "digraph", "graph"], "dot"),
    "testcode": "python",
    "math": "math",
    "mermaid": "mermaid",
}
_NAMES: dict[Handler, list[str]] = {
    _admonition: [*_TONES, "seealso", "todo"],
    _titled: ["admonition", "topic", "sidebar", "dropdown", "collapse"],
    _version_notice: [*_NOTICES, "version-added", "version-changed", "version-removed"],
    _banner: list(_BANNERS),
    _code: ["code", "code-block", "sourcecode", *_LANGUAGES],
    _code_tab: ["code-tab"],
    _image: ["image", "figure"],
    _toctree: ["toctree"],
    _conditional: ["only", "ifconfig"],
    _glossary: ["glossary"],
    _wrapper: [
        *("container", "compound", "hlist", "class", "rst-class", "cssclass"),
        *("tabs", "tab-set", "grid", "grid-item", "header", "footer"),
    ],
    _labelled: ["rubric", "centered", "tab", "group-tab", "tab-item", "card", "grid-item-card"],
    _credit: ["sectionauthor", "moduleauthor", "codeauthor"],
    _set_language: ["highlight"],
    _set_default_role: ["default-role"],
    _nothing: [
        *("contents", "sectnum", "section-numbering", "index", "meta", "role", "target-notes"),
        *("tabularcolumns", "default-domain", "program", "testsetup", "testcleanup", "title"),
    ],
    inclusion.include: ["include", "literalinclude", "mdinclude"],
    objects.set_module: ["module", "currentmodule", "py:module", "py:currentmodule"],
}
_HANDLERS = {name: handler for handler, names in _NAMES.items() for name in names}


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        call = call_of(self)
        if objects.describes_object(call):
            return objects.describe(call)
        return _HANDLERS.get(call.name, Call.unconverted)(call)


class _AnyOption(dict[str, Any]):
    def __missing__(self, name: str) -> Callable[[str | None], str]:
        return lambda value: value or ""


def _lenient(directive: type[Directive]) -> type[Directive]:
    """A wrong list of widths must not cost a table."""
    known = {name: read for name, read in (directive.option_spec or {}).items() if name != "widths"}

    def run(self: Directive) -> Any:
        self.options.pop("widths", None)
        return directive.run(self)

    return type(directive.__name__, (directive,), {"option_spec": _AnyOption(known), "run": run})


# None of these reads a file or an address while file insertion is off.
_FROM_DOCUTILS: dict[str, type[Directive]] = {
    "table": _lenient(tables.RSTTable),
    "list-table": _lenient(tables.ListTable),
    "csv-table": _lenient(tables.CSVTable),
    "epigraph": body.Epigraph,
    "highlights": body.Highlights,
    "pull-quote": body.PullQuote,
    "line-block": body.LineBlock,
    "parsed-literal": body.ParsedLiteral,
    "replace": misc.Replace,
    "unicode": misc.Unicode,
}


def directive_named(name: str) -> type[Directive]:
    return _FROM_DOCUTILS.get(name.lower(), _AnyDirective)
