"""Textile to HTML by the `textile` library, within bounds on its time."""

import re
from collections.abc import Iterator

from textile import Textile

MAX_SIGNS = 1_000
_BREAK_WITHIN_ITEM = re.compile(
    r"(?<=.)(?<!</d[dt]>|</li>|<br/>)(?<!<br>)(?<!<br />)\n(?=[^#*;:|\s]|\Z)", re.IGNORECASE
)


class _Converter(Textile):  # type: ignore[misc]
    def doBr(self, match: re.Match[str]) -> str:  # noqa: N802
        """The library's own takes time with the square of a line's length."""
        name, attributes, inside, closing = match.groups()
        return f"<{name}{attributes}>{_BREAK_WITHIN_ITEM.sub('<br />', inside)}{closing}"


def textile_to_html(text: str) -> str:
    return str(_Converter(html_type="html5").parse(text))


def is_too_costly(text: str) -> bool:
    return max(_open_signs(text)) > MAX_SIGNS


def _open_signs(text: str) -> Iterator[int]:
    """The library's time grows with their square, or in a table that never closes, their cube."""
    for paragraph in re.split(r"\n(?=[\n|*#])", text):
        yield from map(paragraph.count, "[<*_-=@%+^~?")
    for block in re.split(r"\n[ \t]*\n", text):
        yield 0 if block.rstrip().endswith("|") else block.count("|")
    yield from map(len, re.findall(r"[^\w\s]+|[^\S\n]+", text))
