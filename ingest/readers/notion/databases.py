"""A database's rows, each joined to its page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import eq

from ingest.readers.spreadsheets import Row


@dataclass(frozen=True)
class RowPage:
    key: str
    title: str
    properties: Mapping[str, str]


def with_title_first(rows: Sequence[Row], pages: Sequence[RowPage]) -> list[Row]:
    """The title's column is the one that names the most pages. A view may have moved it."""
    titles = {page.title for page in pages}
    named = [
        len(titles & {" ".join(cell.split()) for cell in column})
        for column in zip(*rows, strict=True)
    ]
    first = named.index(max(named))
    return [[row[first], *row[:first], *row[first + 1 :]] for row in rows]


def join_rows(
    header: Row, rows: Sequence[Row], pages: Sequence[RowPage]
) -> list[tuple[Row, RowPage | None]]:
    """The CSV has no ids: rows are matched by title, and namesakes by their other values.

    A page with no row gets one from its own properties.
    """
    by_title: dict[str, dict[str, RowPage]] = defaultdict(dict)
    by_values: dict[tuple[str, ...], list[RowPage]] = defaultdict(list)
    for page in reversed(pages):
        by_values[_compared(_row_of(page, header))].append(page)
    for page in pages:
        by_title[_compared([page.title])[0]][page.key] = page
    exact = [same.pop() if (same := by_values.get(_compared(row))) else None for row in rows]
    for page in filter(None, exact):
        del by_title[_compared([page.title])[0]][page.key]
    joined = [
        (row, page or _take_likest(by_title[_compared(row)[0]], row, header))
        for row, page in zip(rows, exact, strict=True)
    ]
    spare = (page for namesakes in by_title.values() for page in namesakes.values())
    return [*joined, *((_row_of(page, header), page) for page in spare)]


def _take_likest(namesakes: dict[str, RowPage], row: Row, header: Row) -> RowPage | None:
    def agreement(page: RowPage) -> int:
        return sum(map(eq, _compared(_row_of(page, header)), _compared(row)))

    # Comparing with them all would take quadratic time in a database of untitled rows.
    likest = max(islice(namesakes.values(), 20), key=agreement, default=None)
    return likest and namesakes.pop(likest.key)


def _row_of(page: RowPage, header: Row) -> Row:
    return [page.title, *(page.properties.get(name, "") for name in header[1:])]


def _compared(row: Row) -> tuple[str, ...]:
    title, *values = (" ".join(cell.split()) for cell in row)
    return (title or "Untitled", *values)
