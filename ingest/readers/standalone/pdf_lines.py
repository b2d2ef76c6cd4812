"""A PDF page's words, gathered into lines in the order in which they were drawn.

That order follows columns, where reading across the page would interleave them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pdfplumber.utils.text import LIGATURES

from ingest.readers.standalone.fonts import BOLD, MONOSPACED

# A glyph whose font does not say which letter it is.
UNKNOWN = "\ufffd"
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
# In font sizes.
_COLUMN_GAP = 1.1

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float
    font: str
    address: str = ""


@dataclass(frozen=True)
class Line:
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def top(self) -> float:
        return min(word.top for word in self.words)

    @cached_property
    def size(self) -> float:
        return usual_size(self.words)

    @property
    def is_code(self) -> bool:
        return all(MONOSPACED.search(word.font) for word in self.words)

    @property
    def is_bold(self) -> bool:
        return all(BOLD.search(word.font) for word in self.words)

    @property
    def cells(self) -> list[list[Word]]:
        """Its words, parted at the wide gaps."""
        cells = [[self.words[0]]]
        for word in self.words[1:]:
            if word.left - cells[-1][-1].right > _COLUMN_GAP * word.size:
                cells.append([])
            cells[-1].append(word)
        return cells


def usual_size(words: Iterable[Word]) -> float:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    return sizes.most_common(1)[0][0] if sizes else 0


def word_of(found: Mapping[str, Any], links: list[tuple[Box, str]]) -> Word:
    largest = max(found["chars"], key=lambda letter: letter["size"])
    left, top, right, bottom = box = (found["x0"], found["top"], found["x1"], found["bottom"])
    address = next((address for area, address in links if is_inside(box, area)), "")
    text = "".join(_written(letter, largest) for letter in found["chars"]) or UNKNOWN
    size = round(largest["size"] * 2) / 2
    return Word(text, left, right, top, bottom, size, str(largest["fontname"]), address)


def _written(letter: Mapping[str, Any], largest: Mapping[str, Any]) -> str:
    """A raised digit stays raised, or a footnote's mark would become part of its number."""
    text: str = letter["text"]
    if text.startswith("(cid:") or text == "\0":
        return UNKNOWN
    is_small = letter["size"] < 0.85 * largest["size"]
    is_raised = is_small and largest["bottom"] - letter["bottom"] > 0.2 * largest["size"]
    return text.translate(_RAISED) if is_raised else LIGATURES.get(text, text)


def is_inside(box: Box, area: Box) -> bool:
    """By its middle."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return area[0] <= x < area[2] and area[1] <= y < area[3]


def lines_of(words: Iterable[Word]) -> Iterator[Line]:
    line: list[Word] = []
    for word in words:
        if line and not _continues(line[-1], word):
            yield Line(line)
            line = []
        line.append(word)
    if line:
        yield Line(line)


def _continues(last: Word, word: Word) -> bool:
    overlap = min(last.bottom, word.bottom) - max(last.top, word.top)
    lower = min(last.bottom - last.top, word.bottom - word.top)
    return overlap > 0.4 * lower and word.left > last.left
