"""Guesses headings, paragraphs, lists, code and unruled tables from how lines are set."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from bs4 import Tag

from ingest.readers.html.tree import code_block, element
from ingest.readers.standalone.pdf_lines import Line, Word

_BULLET = re.compile("[•◦▪‣●○■·\uf0b7\uf0a7]\u200b?|[-–*]$")
_NUMBER = re.compile(r"([0-9]{1,3})[.)]\u200b?$")
_HEADING_RATIO = 1.15
_LONGEST_HEADING = 200


def heading_sizes(lines: Sequence[Line], body_size: float) -> list[float]:
    """Largest first."""
    return sorted({line.size for line in lines if line.size > _HEADING_RATIO * body_size})[::-1]


def blocks_of(lines: Sequence[Line], headings: Sequence[float]) -> Iterator[Tag]:
    prose: list[Line] = []
    for shape, group in groupby(lines, _shape):
        run = list(group)
        if shape == 0 or (shape > 1 and len(run) > 1 and _is_aligned(run)):
            yield from _prose(prose, headings)
            yield table([line.cells for line in run]) if shape else code_block(_code(run))
            prose = []
        else:
            prose += run
    yield from _prose(prose, headings)


def table(rows: Sequence[Sequence[Sequence[Word]]]) -> Tag:
    return element(
        "table",
        *(
            element("tr", *(words_in("td" if number else "th", cell) for cell in row))
            for number, row in enumerate(rows)
        ),
    )


def words_in(name: str, words: Sequence[Word]) -> Tag:
    tag = element(name)
    for address, group in groupby(words, lambda word: word.address):
        text = _joined(list(group))
        tag.extend([element("a", text, href=address) if address else text, " "])
    return tag


def _joined(words: Sequence[Word]) -> str:
    """A word that was broken at the end of a line is made whole."""
    pieces = []
    for word, following in pairwise(words):
        ends_line = following.left < word.left or abs(following.top - word.top) > 0.8 * word.size
        is_broken = ends_line and re.search(r"[^\W\d][-\xad]$", word.text)
        is_one_word = following.text[0].islower() and "-" not in word.text[:-1] + following.text
        pieces.append(word.text[: -1 if is_one_word else None] if is_broken else f"{word.text} ")
    return "".join([*pieces, words[-1].text])


def _shape(line: Line) -> int:
    """0 for code, else its number of columns."""
    if line.is_code:
        return 0
    return 1 if _marker(line) else len(line.cells)


def _marker(line: Line) -> re.Match[str] | None:
    first = line.words[0].text
    return _BULLET.fullmatch(first) or _NUMBER.match(first) if len(line.words) > 1 else None


def _is_aligned(lines: Sequence[Line]) -> bool:
    """Stretched prose has wide gaps too, but they do not line up."""
    columns = list(zip(*(line.cells for line in lines), strict=True))
    return all(
        max(cell[-1].right for cell in left) < min(cell[0].left for cell in right)
        for left, right in pairwise(columns)
    )


def _code(lines: Sequence[Line]) -> str:
    first = lines[0].words[0]
    width = max((first.right - first.left) / len(first.text), 1)
    margin, written = min(line.left for line in lines), []
    for before, line in pairwise([lines[0], *lines]):
        text = ""
        for word in line.words:
            column = min(round((word.left - margin) / width), 400)
            text = text.ljust(max(column, len(text) + bool(text))) + word.text
        written.append("\n" * (line.top - before.top > 1.9 * line.size) + text)
    return "\n".join(written)


def _prose(lines: Sequence[Line], headings: Sequence[float]) -> Iterator[Tag]:
    leadings = _leadings(lines)
    paragraphs = [[line] for line in lines[:1]]
    for index, (before, line) in enumerate(pairwise(lines)):
        nearby = lines[max(0, index - 10) : index + 10]
        right = max(one.right for one in nearby if abs(one.left - before.left) <= 3 * before.size)
        if _starts_anew(before, line, right, min(leadings.get(line.size, 0), 2.4 * line.size)):
            paragraphs.append([])
        paragraphs[-1].append(line)
    for name, group in groupby(paragraphs, lambda one: _element_for(one, headings)):
        words = [[word for line in one for word in line.words] for one in group]
        if name in ("ul", "ol"):
            yield from _lists(name, words)
        else:
            yield from (words_in(name, one) for one in words)


def _leadings(lines: Sequence[Line]) -> dict[float, float]:
    """By font size, the step from one line to the next within a paragraph."""
    steps = defaultdict(list)
    for before, line in pairwise(lines):
        if before.size == line.size and line.top - before.top > 0.8 * line.size:
            steps[line.size].append(line.top - before.top)
    return {size: sorted(found)[len(found) // 4] for size, found in steps.items()}


def _lists(name: str, items: list[list[Word]]) -> Iterator[Tag]:
    """A number out of sequence starts a new list, so that every item keeps its own."""
    numbers = [int(found[1]) if (found := _NUMBER.match(item[0].text)) else 0 for item in items]
    steps = [number - index if name == "ol" else 0 for index, number in enumerate(numbers)]
    for _, group in groupby(range(len(items)), steps.__getitem__):
        places = list(group)
        entries = (words_in("li", items[place][1:]) for place in places)
        yield element(name, *entries, start=str(numbers[places[0]]))


def _starts_anew(before: Line, line: Line, right: float, leading: float) -> bool:
    """`right` is the column's edge."""
    if _marker(line) or line.size != before.size or line.is_bold != before.is_bold:
        return True
    step = line.top - before.top
    if step < 0:
        # The top of the next column.
        return not line.text[0].islower()
    first_word = line.words[0].right - line.left
    had_room = right - before.right > first_word + line.size
    is_indented = line.left - before.left > 0.8 * line.size and not _marker(before)
    return step > 1.25 * leading or had_room or (is_indented and before.text[-1] in ".:!?")


def _element_for(paragraph: Sequence[Line], headings: Sequence[float]) -> str:
    first = paragraph[0]
    if first.size in headings and sum(len(line.text) for line in paragraph) <= _LONGEST_HEADING:
        return f"h{min(headings.index(first.size) + 1, 4)}"
    if marker := _marker(first):
        return "ol" if marker.re is _NUMBER else "ul"
    return "p"
