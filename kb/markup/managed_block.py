"""The part of an agent file that Lorewell owns. The compiler writes it; imports skip it."""

import re

BEGIN = "<!-- lorewell:begin"
END = "<!-- lorewell:end"

_MARKER_OR_FENCE = re.compile(
    r"^\ufeff?(?:(?P<marker><!-- lorewell:(?:begin|end))| {0,3}(?P<fence>`{3,}|~{3,}))"
    r"(?P<rest>[^\n]*)\n?",
    re.MULTILINE,
)


def find_block(text: str) -> tuple[int, int] | None:
    """The span of the first complete block, markers included.

    Markers shown inside a code fence are an example, not a block.
    """
    start: int | None = None
    fence = ""
    for match in _MARKER_OR_FENCE.finditer(text):
        if start is not None and match["marker"] == END:
            return start, match.end()
        if match["marker"] == BEGIN and not fence:
            start = match.start("marker")
        elif match["fence"] and start is None:
            fence = _fence_after(fence, match["fence"], match["rest"])
    return None


def without_block(text: str) -> str:
    while span := find_block(text):
        text = text[: span[0]] + text[span[1] :]
    return text


def _fence_after(open_fence: str, run: str, rest: str) -> str:
    if not open_fence:
        return "" if run[0] == "`" and "`" in rest else run
    return "" if run.startswith(open_fence) and not rest.strip() else open_fence
