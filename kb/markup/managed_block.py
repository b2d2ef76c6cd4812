"""The part of an agent file that Lorewell owns. The compiler writes it; imports skip it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kb.errors import InvalidInput
from kb.markup.unclosed import missing_closer

BEGIN = "<!-- lorewell:begin (written by `lorewell compile`; edit the wiki, not this block) -->"
END = "<!-- lorewell:end -->"
# Near the top of a file that is all Lorewell's.
GENERATED = "<!-- lorewell:generated (edit the wiki, not this file) -->"

_OPENING = r"(!--[ \t]*lorewell)[ \t]*:[ \t]*(begin|end)\b"
_MARKER_LINE = re.compile(rf" {{0,3}}<{_OPENING}(?P<closing>(?:(?!-->).)*-->\s*$)?", re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FRONTMATTER = re.compile(r"\ufeff?(?:---[ \t]*(\r\n?|\n)\w+:.*?\1---[ \t]*\1)?", re.DOTALL)
_GENERATED_TOP = re.compile(r"\s*+(?:[#>][^\r\n]*+\s++){0,2}<!-- lorewell:generated\b")
_BLOCKS = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True)
class _Marker:
    name: str
    line: int
    start: int
    end: int
    is_intact: bool


def is_compiled(text: str) -> bool:
    """Whether Lorewell wrote all that the file says."""
    return bool(text.strip()) and not without_block(text).strip("\ufeff \t\r\n")


def without_block(text: str) -> str:
    """A damaged block stays, since nobody can tell where it ends."""
    top = _FRONTMATTER.match(text) if "lorewell:generated" in text else None
    if top and _GENERATED_TOP.match(text, top.end()):
        return ""
    kept, position = [], 0
    for begin, end in pairwise(_markers(text)):
        if (begin.name, end.name) == ("begin", "end") and begin.is_intact and end.is_intact:
            kept.append(text[position : begin.start])
            position = end.end
    return "".join([*kept, text[position:]])


def text_around_block(text: str, *, newline: str, file_name: str) -> tuple[str, str]:
    """What comes before and after the block, or the place where a first block belongs."""
    if markers := list(_markers(text)):
        if problem := _problem_with(markers):
            raise InvalidInput(
                f"{file_name} was left as it is: {problem}. "
                "Repair the markers, or delete the block with both of them."
            )
        return text[: markers[0].start], text[markers[1].end :]
    written = text.removeprefix("\ufeff")
    tokens = _parse(written)
    if tokens and missing_closer(tokens[-1]):
        # Below an unclosed fence or comment, the block would be part of it.
        top = _FRONTMATTER.match(text)
        return (text[: top.end()], text[top.end() :]) if top else ("", text)
    last_line = _LINE.findall(written)[-1] if written else "\n"
    gap = (not last_line.endswith(("\r", "\n"))) + bool(last_line.strip())
    return text + newline * gap, ""


def marked(content: str) -> str:
    """The block that holds `content`, in which nothing can pass for a marker."""
    defused = re.sub(_OPENING, r"\1-\2", content, flags=re.IGNORECASE)
    return f"{BEGIN}\n{defused}\n{END}\n"


def _markers(text: str) -> Iterator[_Marker]:
    """Markers shown inside a code fence are an example, not a block."""
    if not re.search(_OPENING, text, re.IGNORECASE):
        return
    fences = (token.map for token in _parse(text) if token.type == "fence")
    fenced = {line for lines in fences if lines for line in range(*lines)}
    is_inside = False
    for number, line in enumerate(_LINE.finditer(text, int(text.startswith("\ufeff")))):
        if (marker := _MARKER_LINE.match(line[0])) and (is_inside or number not in fenced):
            name = marker[2].lower()
            is_inside = name == "begin"
            yield _Marker(name, number + 1, line.start(), line.end(), bool(marker["closing"]))


def _problem_with(markers: list[_Marker]) -> str | None:
    first = markers[0]
    if damaged := next((marker for marker in markers if not marker.is_intact), None):
        return f"the lorewell:{damaged.name} marker on line {damaged.line} is damaged"
    if first.name == "end":
        return f"the lorewell:end marker on line {first.line} has no lorewell:begin above it"
    if len(markers) == 1:
        return f"the lorewell:begin marker on line {first.line} has no lorewell:end below it"
    extra = markers[1:] if markers[1].name == "begin" else markers[2:]
    return f"line {extra[0].line} has a second lorewell:{extra[0].name} marker" if extra else None


def _parse(text: str) -> list[Token]:
    return _BLOCKS.parse(text.removeprefix("\ufeff") + "\n")
