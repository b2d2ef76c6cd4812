"""Cursor rules joined into one file, each under its own frontmatter."""

import re
from itertools import pairwise

from ingest.readers.frontmatter import Frontmatter, split_frontmatter
from ingest.readers.outline import Outline

_LATER_FRONTMATTER = re.compile(
    r"^---[ \t]*\n(?=(?:description|globs|alwaysApply|paths|applyTo):)"
    r"(?:(?:[\w-]+:|[ \t]|- ).*\n){1,100}---[ \t]*$",
    re.MULTILINE | re.IGNORECASE,
)


def split_segments(text: str) -> list[tuple[Frontmatter, str]]:
    first, rest = split_frontmatter(text)
    starts = _frontmatter_offsets(rest)
    pieces = [rest[start:end] for start, end in pairwise([0, *starts, len(rest)])]
    return [(first, pieces[0]), *map(split_frontmatter, pieces[1:])]


def _frontmatter_offsets(text: str) -> list[int]:
    matches = list(_LATER_FRONTMATTER.finditer(text))
    if not matches:
        return []
    fences = [block for block in Outline(text).blocks if block.kind == "fence"]
    code_lines = {line for fence in fences for line in range(fence.start, fence.end)}
    offsets = []
    line = counted_to = 0
    for match in matches:
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        if line not in code_lines:
            offsets.append(match.start())
    return offsets
