"""A browser changes every line end of a form's text, whatever the page had."""

import re

from kb.alignment import Hunk, applied, hunks_between

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def with_line_ends_of(base: str, edited: str) -> str:
    """Lines that were not edited keep their ends, and the others take the page's usual one."""
    edited = unix(edited)
    if "\r" not in base:
        return edited
    usual = "\r\n" if 2 * base.count("\r\n") > base.count("\n") else "\n"
    lines = _LINE.findall(base)
    hunks = [
        Hunk(hunk.start, hunk.end, tuple(line.replace("\n", usual) for line in hunk.pieces))
        for hunk in hunks_between([unix(line) for line in lines], _LINE.findall(edited))
    ]
    restored = applied(lines, hunks, 0, len(lines))
    # A lone CR before a new empty line would read as one line end.
    return restored if unix(restored) == edited else edited
