"""Inline roles. Any name is accepted, since a project's conf.py may have defined it."""

import re
from typing import Any

from docutils import nodes
from docutils.parsers.rst.states import Inliner
from docutils.utils import unescape

from ingest.readers.rst.nodes import CrossReference, Reference, context_of

_STYLES: dict[str, type[nodes.TextElement]] = {
    **dict.fromkeys(["", "emphasis", "title-reference", "title", "t", "dfn"], nodes.emphasis),
    **dict.fromkeys(["strong", "guilabel", "menuselection"], nodes.strong),
    **dict.fromkeys(["sub", "subscript"], nodes.subscript),
    **dict.fromkeys(["sup", "superscript"], nodes.superscript),
    **dict.fromkeys(["abbr", "abbreviation", "acronym", "ab", "ac"], nodes.inline),
    **dict.fromkeys(
        ["literal", "file", "samp", "kbd", "command", "program", "mimetype", "mailheader"],
        nodes.literal,
    ),
}
_KEEP_BACKSLASHES = frozenset({"code", "math", "regexp"})
_TITLE_AND_TARGET = re.compile(r"(.*?[^\s\0])\s*<([^<>]*)>", re.DOTALL)


def any_role(
    name: str, source: str, text: str, line: int, inliner: Inliner, *_: Any
) -> tuple[list[nodes.Node], list[nodes.system_message]]:
    context = context_of(inliner.document)
    role = name.lower() or context.default_role
    if role in _KEEP_BACKSLASHES:
        return [nodes.literal(source, unescape(text, restore_backslashes=True))], []
    if role in _STYLES:
        shown = text.replace("-->", "›") if role == "menuselection" else text
        return [_STYLES[role](source, shown)], []
    title, target = split_title(text)
    reference = Reference(role, unescape(target), unescape(title), context.scope)
    return [CrossReference(source, reference=reference)], []


def is_style(role: str) -> bool:
    """Any other role refers to something."""
    return role in _STYLES or role in _KEEP_BACKSLASHES


def split_title(text: str) -> tuple[str, str]:
    """The two parts of `Title <target>`. The title may be left out."""
    text = " ".join(text.split())
    match = _TITLE_AND_TARGET.fullmatch(text) if text.endswith(">") else None
    return (match[1], match[2]) if match else ("", text)
