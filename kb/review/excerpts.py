"""A quotation amid its line, as a reader would see the Markdown that they are cut from."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

# The parser would lose the quotation's place, and an excerpt may begin or end inside any markup.
# Of each match only its group is shown, so a footnote's marker goes whole.
_MARKUP = re.compile(
    r"(?<!`)`(?P<code>[^`\n]+)`(?!`)"
    r"|\\([^\w\s])"
    r"|\[\^[\w-]{1,40}\]"
    r"|\[\[(?:[^\[\]|\n]+\|)?([^\[\]|\n]+)\]\]"
    r"|\[([^\[\]`\n]+)\]\([^()\s]+\)"
    r"|\*\*(\w[^*`\[\n]*)\*\*"
)


class _Letter(NamedTuple):
    place: int
    is_code: bool = False


def excerpt_html(excerpt: tuple[str, str, str], *, is_markdown: bool) -> SafeString:
    """The middle part is marked. Where it is nothing but markup, all is shown as it was written."""
    text, start = "".join(excerpt), len(excerpt[0])
    quoted = range(start, start + len(excerpt[1]))
    letters = list(_shown(text)) if is_markdown else []
    if not any(one.place in quoted for one in letters):
        letters = [_Letter(place) for place in range(len(text))]
    html = ""
    for is_quoted, stretch in groupby(letters, lambda one: one.place in quoted):
        inner = ""
        for is_code, run in groupby(stretch, lambda one: one.is_code):
            words = escape("".join(text[one.place] for one in run))
            inner += f"<code>{words}</code>" if is_code else words
        html += f"<mark>{inner}</mark>" if is_quoted else inner
    return mark_safe(html)


def _shown(text: str) -> Iterator[_Letter]:
    end = 0
    for match in _MARKUP.finditer(text):
        yield from map(_Letter, range(end, match.start()))
        if match.lastindex:
            kept = range(*match.span(match.lastindex))
            yield from (_Letter(place, bool(match["code"])) for place in kept)
        end = match.end()
    yield from map(_Letter, range(end, len(text)))
