"""Differences between two versions of a page, word by word."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from kb.content import Content

_CONTEXT_LINES = 2
# Comparing words takes quadratic time, so a larger passage is shown as replaced whole.
_MOST_WORDS_COMPARED = 4000
_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Piece:
    change: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class PartDiff:
    name: str
    # Each passage is a change with a little of what surrounds it.
    passages: list[list[Piece]]


def diff_content(before: Content | None, after: Content) -> list[PartDiff]:
    old, new = _parts(before) if before else {}, _parts(after)
    diffs = (
        PartDiff(name, diff_text(old.get(name, ""), new.get(name, ""))) for name in {**new, **old}
    )
    return [diff for diff in diffs if diff.passages]


def diff_text(before: str, after: str) -> list[list[Piece]]:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > 2000)
    return [
        [
            piece
            for _, old_start, old_end, new_start, new_end in group
            for piece in _words("".join(old[old_start:old_end]), "".join(new[new_start:new_end]))
            if piece.text
        ]
        for group in matcher.get_grouped_opcodes(_CONTEXT_LINES)
    ]


def _words(before: str, after: str) -> Iterator[Piece]:
    if before == after:
        yield Piece("same", after)
        return
    old, new = _WORD.findall(before), _WORD.findall(after)
    if len(old) + len(new) > _MOST_WORDS_COMPARED:
        yield from (Piece("removed", before), Piece("added", after))
        return
    removed = added = ""
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        was, now = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        # A shared space between two changed words would only break up the phrase.
        if tag == "equal" and not (now == " " and removed and added):
            yield from (Piece("removed", removed), Piece("added", added), Piece("same", now))
            removed = added = ""
        else:
            removed, added = removed + was, added + now
    yield from (Piece("removed", removed), Piece("added", added))


def _parts(content: Content) -> dict[str, str]:
    fields = {
        name.replace("_", " ").capitalize(): (
            value
            if isinstance(value, str)
            else json.dumps(value, ensure_ascii=False, sort_keys=True)
        )
        for name, value in sorted(content.fields.items())
    }
    return {
        "Title": content.title,
        "Kind": content.kind,
        "Description": content.description,
        "Text": content.body,
        "Tags": ", ".join(content.tags),
        "Aliases": ", ".join(content.aliases),
        **{f"Field: {name}": value for name, value in fields.items()},
    }
