"""`include` and `literalinclude`. They read only what the caller hands over, never the disk."""

import posixpath
import re
import textwrap

from docutils import nodes
from docutils.statemachine import string2lines

from ingest.decoding import MAX_CHARACTERS
from ingest.readers.rst.calls import Call
from ingest.readers.rst.nodes import Verbatim

MAX_INCLUDES = 500
# Joins the files that led to a line, in the name that docutils keeps as the line's source.
_CHAIN = "\0"
_RANGE = re.compile(r"(\d{0,9})(-?)(\d{0,9})")


def include(call: Call) -> list[nodes.Node]:
    # Such a name is one of docutils' own lists of characters, which conversion knows already.
    if re.fullmatch(r"<[\w.-]+>", call.argument):
        return []
    machine, context = call.directive.state_machine, call.context
    source = machine.get_source_and_line(call.directive.lineno)[0] or context.path
    chain = str(source).split(_CHAIN)
    found = context.include(call.argument, chain[-1]) if context.include else None
    is_code = call.name == "literalinclude" or bool({"literal", "code"} & call.options.keys())
    if not found or (found[0] in chain and not is_code):
        return call.unconverted()
    path, text = found[0], excerpt(found[1], call.options, by_line=call.name == "literalinclude")
    context.included_characters += len(text or "")
    is_too_much = len(context.included) >= MAX_INCLUDES
    if text is None or is_too_much or context.included_characters > MAX_CHARACTERS:
        return call.unconverted()
    context.included.append((path, text == found[1] and not is_code))
    if is_code:
        named = call.options.get("language") or call.options.get("code")
        code = nodes.literal_block(language=named or posixpath.splitext(path)[1][1:], code=text)
        return [*call.lead_in(call.options.get("caption", "")), code]
    if re.search("myst|markdown|commonmark|mdinclude", call.options.get("parser", call.name)):
        return [Verbatim(markdown=text)]
    lines = string2lines(text, convert_whitespace=True)
    machine.insert_input(lines, _CHAIN.join([*chain, path]))
    return []


def excerpt(text: str, options: dict[str, str], *, by_line: bool) -> str | None:
    """None if the file lacks the part that the options ask for."""
    if name := options.get("pyobject"):
        text = _definition(text, name)
    start, end = (_number(options.get(key, "")) for key in ("start-line", "end-line"))
    text = "\n".join(text.split("\n")[start:end])
    for key in ("start-after", "start-at", "end-before", "end-at"):
        if marker := options.get(key):
            if marker not in text:
                return None
            text = _cut(text, key, marker, by_line=by_line)
    if ranges := options.get("lines"):
        lines = text.split("\n")
        text = "\n".join(line for part in _slices(ranges) for line in lines[part])
    return (textwrap.dedent(text) if "dedent" in options else text) or None


def _cut(text: str, key: str, marker: str, *, by_line: bool) -> str:
    start = text.index(marker)
    end = start + len(marker)
    if by_line:
        start, end = text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end) + 1
    at = end if key in ("start-after", "end-at") else start
    return text[at:] if key.startswith("start") else text[:at]


def _definition(text: str, name: str) -> str:
    """A Python class or function, found by its indentation."""
    for part in name.split("."):
        opening = rf"^([ \t]*)(?:async def|def|class) {re.escape(part)}\b.*"
        match = re.search(rf"{opening}(?:\n(?:\1[ \t)].*|[ \t]*$))*", text, re.MULTILINE)
        text = match[0] if match else ""
    return text


def _slices(ranges: str) -> list[slice]:
    matches = filter(None, (_RANGE.fullmatch(part.strip()) for part in ranges.split(",")[:100]))
    return [slice(max(int(m[1] or 1) - 1, 0), _number(m[3] if m[2] else m[1])) for m in matches]


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else None
