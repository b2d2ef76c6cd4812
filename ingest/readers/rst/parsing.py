"""Text to a docutils tree, with every way to the disk and the network shut."""

import copy
import html.entities
import re
from functools import cache
from typing import Any

from docutils import frontend, nodes, statemachine, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles, states
from docutils.transforms import references

from ingest.readers.rst.directives import directive_named
from ingest.readers.rst.nodes import Context, Unconverted
from ingest.readers.rst.roles import any_role
from kb.errors import InvalidInput

# docutils has one registry for the process and no hook for names that it does not know, so the
# two look-ups are replaced, as Sphinx does. `raw` and docutils' own `include` become unreachable.
directives.directive = lambda name, *_: (directive_named(name), [])
roles.role = lambda *_: (any_role, [])  # type: ignore[assignment]

_SETTINGS = frontend.get_default_settings(rst.Parser)
_SETTINGS.file_insertion_enabled = _SETTINGS.raw_enabled = _SETTINGS.warning_stream = False
_SETTINGS.report_level = _SETTINGS.halt_level = 5
_TRANSFORMS = [
    references.Substitutions,
    references.SectionIDs,
    references.PropagateTargets,
    references.AnonymousHyperlinks,
    references.IndirectHyperlinks,
    references.Footnotes,
    references.ExternalTargets,
    references.InternalTargets,
]
MAX_LINE = 50_000
# Characters that substitutions may add to a document.
MAX_SUBSTITUTED = 500_000
# In the characters that docutils may have to scan. An ordinary paragraph is far below the first.
_COSTLY_PARAGRAPH = 1_000_000
_MOST_COST = 30_000_000
_LONG_RUN = re.compile(r"\S{200,}|\s{200,}")
# Markdown's limit for the number of a list's item.
_MOST_DIGITS = 9


def _item_number(digits: str) -> int:
    if len(digits) > _MOST_DIGITS:
        raise statemachine.TransitionCorrection("text")
    return int(digits)


# docutils' own is int(), which fails on thousands of digits.
states.Body.enum.converters["arabic"] = _item_number


def parse(text: str, context: Context) -> nodes.document:
    longest = max(map(len, text.expandtabs().split("\n")))
    if longest > MAX_LINE:
        raise InvalidInput(f"A line has more than {MAX_LINE:,} characters, the limit for reST.")
    settings = copy.copy(_SETTINGS)
    settings.line_length_limit = max(settings.line_length_limit, longest)
    settings.lorewell = context
    document = utils.new_document(context.path, settings)
    rst.Parser(inliner=_bounded_inliner()).parse(text, document)
    _define_characters(document, text)
    _check_substitutions(document)
    _spell_out_undefined(document)
    document.transformer.add_transforms(_TRANSFORMS)
    document.transformer.apply_transforms()
    return document


def _bounded_inliner() -> states.Inliner:
    """docutils scans again from each marker, so a paragraph with thousands is shown as written."""
    inliner, room = states.Inliner(), _MOST_COST
    parse_inline = inliner.parse

    def parse_within_budget(text: str, *arguments: Any) -> Any:
        nonlocal room
        cost = len(text) * sum(map(text.count, "*`|_"))
        cost += sum(len(run) ** 2 for run in _LONG_RUN.findall(text))
        room -= cost if cost > _COSTLY_PARAGRAPH else 0
        if cost > _COSTLY_PARAGRAPH and room < 0:
            return [Unconverted(label="too much markup", markup=text)], []
        return parse_inline(text, *arguments)

    inliner.parse = parse_within_budget  # type: ignore[method-assign,assignment]
    return inliner


def _define_characters(document: nodes.document, text: str) -> None:
    """|copy|, |mdash| and the like, which `include:: <isonum.txt>` would define."""
    for name in set(re.findall(r"\|(\w+)\|", text)) - document.substitution_defs.keys():
        if character := html.entities.html5.get(f"{name};"):
            definition = nodes.substitution_definition("", character, names=[name])
            document.note_substitution_def(definition, name)


def _spell_out_undefined(document: nodes.document) -> None:
    """docutils raises for a substitution that uses one which is not defined."""
    for definition in document.substitution_defs.values():
        for use in list(definition.findall(nodes.substitution_reference)):
            if use["refname"].lower() not in document.substitution_names:
                use.parent.replace(use, nodes.Text(f"|{use['refname']}|"))


def _check_substitutions(document: nodes.document) -> None:
    """docutils measures them only as it expands them, which can take it hours."""
    definitions = {name.lower(): node for name, node in document.substitution_defs.items()}
    open_ones: set[str] = set()

    def added_by(node: nodes.Node) -> int:
        uses = node.findall(nodes.substitution_reference)
        return sum(size_of(use["refname"].lower()) for use in uses)

    @cache
    def size_of(name: str) -> int:
        if name in open_ones:
            raise InvalidInput(f"The substitution |{name[:50]}| is defined by itself.")
        open_ones.add(name)
        node = definitions.get(name)
        return 0 if node is None else 10 + len(node.astext()) + added_by(node)

    if definitions and added_by(document) > MAX_SUBSTITUTED:
        raise InvalidInput(f"Its substitutions come to more than {MAX_SUBSTITUTED:,} characters.")
