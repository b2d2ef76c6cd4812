"""A paragraph's runs of text, each with its marks, to Markdown that shows exactly that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal
from urllib.parse import quote

from ingest.readers.writing import code_span
from kb.markup.plain import escape_markdown

_DELIMITERS = {"strong": "**", "em": "*", "del": "~~"}
_STARRED = ("strong", "em")
_STARRED_INSIDE = re.compile(r"<(strong|em)>([^<*]+)</\1>")
_SPACES = re.compile(r"\s+")
_BARE_ADDRESS = re.compile(r"(https?://[^\s<>\\|\"`]*[^\s<>\\|\"`.,:;!?'*_~()\[\]])")
_WHOLE_ADDRESS = re.compile(r"https?://[^\s<>\\|%]+")
_OTHER_SCHEME = re.compile(r"(?<=[A-Za-z]):(?=//)")
_UNSAFE_IN_ADDRESS = re.compile(r"[\s<>()\\|`\"'\[\]\x00-\x1f]")
_ENTITY_START = re.compile(r"&(?=#?\w+;)")
_LINE_OPENER = re.compile(r"^(\d*)((?<!\d)(?:[#>+=-]|:(?=-))|(?<=\d)[.)](?=[\s\\]|$))")


@dataclass(frozen=True)
class Mark:
    """An HTML element's name; for a link, also its address."""

    name: str
    address: str = ""


@dataclass(frozen=True)
class Run:
    kind: Literal["text", "code", "markdown", "break"]
    text: str = ""
    # Outermost first.
    marks: tuple[Mark, ...] = ()

    @property
    def is_blank(self) -> bool:
        return self.kind == "break" or (
            self.kind != "markdown" and not self.text.replace("\ufeff", "").strip()
        )


def paragraph(runs: Sequence[Run]) -> str:
    """Empty if nothing would show. Two line breaks in a row start a new paragraph."""
    lines = [_LINE_OPENER.sub(r"\1\\\2", line) for line in _lines(runs, in_cell=False)]
    stanzas = ("\\\n".join(group) for has_text, group in groupby(lines, bool) if has_text)
    return "\n\n".join(stanzas)


def markdown_line(runs: Sequence[Run], *, in_cell: bool = False) -> str:
    return ("<br>" if in_cell else " ").join(filter(None, _lines(runs, in_cell=in_cell)))


def image(label: str, address: str) -> str:
    return f"![{_escaped(label).strip()}]({destination(address)})"


def destination(address: str) -> str:
    encoded = _UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), address)
    return _ENTITY_START.sub("&amp;", encoded)


def _lines(runs: Sequence[Run], *, in_cell: bool) -> Iterator[str]:
    line: list[Run] = []
    for run in [*runs, Run("break")]:
        if run.kind == "break":
            yield _marked(_tidied(line), depth=0, in_cell=in_cell).strip()
            line = []
        else:
            line.append(run)


def _tidied(runs: Sequence[Run]) -> list[Run]:
    """Neighbours of one style are joined, and spaces collapse as in a browser."""
    tidy: list[Run] = []
    plain = (replace(r, kind="text") if r.kind == "code" and r.is_blank else r for r in runs)
    for (kind, marks), group in groupby(plain, lambda run: (run.kind, run.marks)):
        text = "".join(run.text for run in group)
        if kind != "markdown":
            text = _SPACES.sub(" ", text.replace("\ufeff", ""))
            if not tidy or tidy[-1].text.endswith(" "):
                text = text.lstrip()
        if text:
            tidy.append(Run(kind, text, marks))
    return tidy


def _marked(runs: Sequence[Run], *, depth: int, in_cell: bool) -> str:
    groups = [
        (marks[0] if marks else None, list(group))
        for marks, group in groupby(runs, lambda run: run.marks[depth : depth + 1])
    ]
    insides = [
        _marked(group, depth=depth + 1, in_cell=in_cell)
        if mark
        else "".join(_leaf(run, in_cell) for run in group)
        for mark, group in groups
    ]
    parts: list[str] = []
    for index, ((mark, group), inside) in enumerate(zip(groups, insides, strict=True)):
        if mark and (core := inside.strip()):
            lead, trail = " " * inside.startswith(" "), " " * inside.endswith(" ")
            before = lead or (parts[-1][-1:] if parts else _edge(depth, group))
            after = trail or _start_of(groups, insides, index + 1) or _edge(depth, group)
            if mark.name == "a" and before == "!":
                parts[-1] = f"{parts[-1][:-1]}\\!"
            inside = lead + _wrapped(mark, core, group, before, after) + trail
        parts.append(inside)
    return "".join(parts)


def _edge(depth: int, group: Sequence[Run]) -> str:
    """What stands beyond the first and last of these runs: nothing, or the enclosing mark."""
    return "*" if depth and group[0].marks[depth - 1].name in _STARRED else " "


def _start_of(
    groups: Sequence[tuple[Mark | None, list[Run]]], insides: Sequence[str], index: int
) -> str:
    if index == len(groups):
        return ""
    # Any mark opens with punctuation.
    return "<" if groups[index][0] and not insides[index].startswith(" ") else insides[index][:1]


def _wrapped(mark: Mark, core: str, runs: Sequence[Run], before: str, after: str) -> str:
    if mark.name == "a":
        is_bare = runs[0].kind == "text" and runs[0].text.strip() == mark.address
        if is_bare and len(runs) == 1 and _WHOLE_ADDRESS.fullmatch(mark.address):
            return f"<{mark.address}>"
        return f"[{core}]({destination(mark.address)})"
    delimiter = _DELIMITERS.get(mark.name)
    if mark.name in _STARRED and (both := _STARRED_INSIDE.fullmatch(core)):
        text = both[2]
        if _delimits(before, text[0]) and _delimits(after, text[-1]):
            return f"***{text}***"
    if delimiter and _delimits(before, core[0]) and _delimits(after, core[-1]):
        return f"{delimiter}{core}{delimiter}"
    return f"<{mark.name}>{core}</{mark.name}>"


def _delimits(outside: str, inside: str) -> bool:
    """Whether Markdown is sure to read stars between these two characters as emphasis."""
    if outside in "*~" or inside in "*~":
        return False
    return outside == " " or (not outside.isalnum() and (inside.isalnum() or outside.isascii()))


def _leaf(run: Run, in_cell: bool) -> str:
    if run.kind == "text":
        if any(mark.name == "a" for mark in run.marks):
            return _escaped(run.text)
        # The renderer would take escapes and delimiters after a bare address as part of it.
        pieces = enumerate(_BARE_ADDRESS.split(run.text))
        return "".join(
            f"<{piece}>" if index % 2 else _OTHER_SCHEME.sub(r"\\:", _escaped(piece))
            for index, piece in pieces
        )
    text = _code_span(run.text) if run.kind == "code" else run.text
    return text.replace("|", "\\|") if in_cell else text


def _escaped(text: str) -> str:
    # The guards keep the spaces at both ends, and leave the start of a line to `paragraph`.
    return escape_markdown(f"({text})")[1:-1]


def _code_span(text: str) -> str:
    return f"{' ' * text.startswith(' ')}{code_span(text.strip())}{' ' * text.endswith(' ')}"
