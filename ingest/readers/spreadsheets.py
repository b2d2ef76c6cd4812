"""Delimited text as people save it, and as tables that a page can show."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ingest.documents import Document
from ingest.readers.html.inline import Run, markdown_line
from ingest.readers.html.sources import decode_long_text
from ingest.readers.html.tables import bar_table
from ingest.readers.prose import shorten
from kb.errors import InvalidInput

MAX_TABLE_BYTES = 20_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 1_000_000
# Well within what the renderer will format, and the links that a page may have.
CELLS_PER_PAGE = 15_000
ROWS_PER_PAGE = 2_000
_CHARACTERS_PER_PAGE = 1_000_000
_DELIMITERS = ",;\t|"
# Put after the text, where a quotation that was never closed takes it in.
_END = "end"
_SAMPLED_ROWS = 200
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)

Row = Sequence[str]


@dataclass(frozen=True)
class Sheet:
    # Lines above the header, such as a title.
    notes: list[str]
    header: Row
    rows: Sequence[Row]


def decode_table(content: bytes) -> str:
    """A table may be longer than a page, since it is split."""
    if len(content) > MAX_TABLE_BYTES:
        raise InvalidInput(
            f"The file is over {MAX_TABLE_BYTES // 10**6} MB, the limit for a table."
        )
    return decode_long_text(content)


def read_sheet(text: str, usual: str = ",") -> Sheet:
    """The header is the first row with two cells, if that is among the first ten."""
    rows = read_rows(text, usual)
    start = next((index for index, row in enumerate(rows[:10]) if sum(map(bool, row)) > 1), 0)
    return Sheet(["".join(row) for row in rows[:start]], rows[start], rows[start + 1 :])


def read_rows(text: str, usual: str = ",") -> list[Row]:
    """Empty rows and columns are dropped, and short rows are filled."""
    if stated := _STATED_DELIMITER.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        delimiter = max(usual + _DELIMITERS, key=lambda one: _regularity(text, one))
    *rows, last = _rows(f"{text}\n{_END}", delimiter)
    if last != [_END]:
        line = text.count("\n") + 2 - "".join(last).count("\n")
        raise InvalidInput(f'A cell on line {line} opens with " and is never closed.')
    if not rows:
        raise InvalidInput("The file is empty.")
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    if len(used) > MAX_COLUMNS or len(used) * len(rows) > MAX_CELLS:
        raise InvalidInput(f"The table has over {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells.")
    return [[row[index] if index < len(row) else "" for index in used] for row in rows]


def describe_columns(header: Row) -> str:
    return shorten(f"A table of {', '.join(' '.join(n.split()) for n in header if n)}.", 200)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # Its default would refuse a long cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
        if any(cells := [cell.strip() for cell in row]):
            yield cells


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width, and that width. A sign in few rows is no delimiter."""
    sample = [len(row) for row in islice(_rows(text, delimiter), _SAMPLED_ROWS)]
    widths = Counter(width for width in sample if width > 1)
    if widths.total() < min(2, len(sample)) or 3 * widths.total() < len(sample):
        return 0, 0
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def cell_markdown(text: str) -> str:
    runs = [run for line in text.split("\n") for run in (Run("text", line), Run("break"))]
    return markdown_line(runs, in_cell=True)


def with_table(document: Document, header: Row, rows: Sequence[Row]) -> Iterator[Document]:
    """The document with the table after its text; a long table goes into pages under it."""
    parts = list(_parts(rows, min(ROWS_PER_PAGE, CELLS_PER_PAGE // len(header))))
    if len(parts) == 1:
        yield replace(document, body=f"{document.body}\n{bar_table(header, rows)}\n".lstrip("\n"))
        return
    links, targets, first = [], dict(document.targets), 1
    for number, part in enumerate(parts, start=1):
        key, label = f"{document.key}#{number}", f"Rows {first:,} to {first + len(part) - 1:,}"
        links.append(f"- [{label}](rows-{number})\n")
        targets[f"rows-{number}"] = key
        first += len(part)
        yield replace(
            document,
            key=key,
            title=f"{document.title}: {label.lower()}",
            body=f"{bar_table(header, part)}\n",
            description="",
            parent_key=document.key,
            position=number - len(parts) - 1,
        )
    yield replace(document, body=f"{document.body}\n{''.join(links)}".lstrip("\n"), targets=targets)


def _parts(rows: Sequence[Row], most_rows: int) -> Iterator[list[Row]]:
    part: list[Row] = []
    size = 0
    for row in rows:
        length = sum(len(cell) + 3 for cell in row)
        if part and (len(part) == most_rows or size + length > _CHARACTERS_PER_PAGE):
            yield part
            part, size = [], 0
        part.append(row)
        size += length
    yield part
