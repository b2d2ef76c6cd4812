"""The figures as Markdown tables, and whether they meet their targets."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise


def spread(times: Sequence[float]) -> str:
    """p50 / p95."""
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1] if times[1:] else times[0]
    return f"{number(statistics.median(times))} / {number(p95)}"


def number(value: float) -> str:
    return f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f}"


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(head)} |\n|---|{'--:|' * (len(head) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


class Report:
    def __init__(self, sizes: Sequence[int]) -> None:
        self._sizes = sizes
        self._tables = defaultdict(lambda: defaultdict(dict))
        self._growing = defaultdict(dict)

    def add(self, table: str, row: str, size: int, cell: str) -> None:
        self._tables[table][row][size] = cell

    def watch(self, name: str, most_growth: float, size: int, value: float) -> None:
        """A figure that ten times the pages may multiply by `most_growth`."""
        self._growing[name, most_growth][size] = value

    def print_tables(self) -> None:
        for title, rows in self._tables.items():
            sizes = [size for size in self._sizes if any(size in cells for cells in rows.values())]
            print_table(
                [title, *(f"{size:,} pages" for size in sizes)],
                ([row, *(cells.get(size, "") for size in sizes)] for row, cells in rows.items()),
            )

    def meets_targets(self) -> bool:
        steps = [
            (f"{name}, {small:,} to {large:,} pages", values[large] / values[small], most)
            for (name, most), values in self._growing.items()
            for small, large in pairwise(values)
            if large == 10 * small
        ]
        rows = [
            (name, f"{growth:.1f}", most, "met" if growth <= most else "MISSED")
            for name, growth, most in steps
        ]
        print_table(["Ten times the pages", "Times as long", "At most", "Target"], rows)
        return all(growth <= most for _, growth, most in steps)
