"""What is costly to work out about a space, kept in this process until the space next changes.

Every write moves `Space.changed_at` in its own transaction, so no process can serve anything older
than the space that it has just read. Callers have checked that the actor may see that space.
"""

from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any, TypeVar, cast

from kb.models import Space

T = TypeVar("T")
Rows = TypeVar("Rows")
_MOST_ENTRIES, _MOST_BUILT = 2000, 200


class _Shelf:
    """Each space's values, with the time of the space that they were worked out for."""

    def __init__(self) -> None:
        self._by_space: dict[int, tuple[datetime, dict[Hashable, Any]]] = {}

    def values(self, space_id: int, as_of: datetime) -> dict[Hashable, Any]:
        held = self._by_space.get(space_id)
        if held is None or held[0] != as_of:
            held = self._by_space[space_id] = (as_of, {})
        return held[1]

    def get(self, space_id: int, as_of: datetime, key: Hashable, compute: Callable[[], T]) -> T:
        values = self.values(space_id, as_of)
        if key not in values:
            if sum(len(others) for _, others in list(self._by_space.values())) >= _MOST_ENTRIES:
                self._by_space.clear()
            values[key] = compute()
        return cast(T, values[key])


_of_anything, _of_trees = _Shelf(), _Shelf()
_built: dict[tuple[int, Hashable], tuple[object, Any]] = {}


def already_known(space: Space, key: Hashable) -> object | None:
    return _of_anything.values(space.pk, space.changed_at).get(key)


def until_changed(space: Space, key: Hashable, compute: Callable[[], T]) -> T:
    """`key` must hold whatever else the value depends on, such as the reader's role."""
    return _of_anything.get(space.pk, space.changed_at, key, compute)


def until_reshaped(space: Space, key: Hashable, compute: Callable[[], T]) -> T:
    """For what shows only the names, kinds, statuses, tags, owners and places of pages."""
    # There, an edit that cites a private transcript takes its page out of some people's tree.
    if space.has_private_transcripts:
        return until_changed(space, key, compute)
    return _of_trees.get(space.pk, space.reshaped_at, key, compute)


def while_same(
    space: Space, key: Hashable, read: Callable[[], Rows], build: Callable[[Rows], T]
) -> T:
    """For what few writes touch. After each, its rows are read again, and compared."""

    def current() -> T:
        rows, held = read(), _built.get((space.pk, key))
        if held is None or held[0] != rows:
            if len(_built) >= _MOST_BUILT:
                _built.clear()
            held = _built[space.pk, key] = (rows, build(rows))
        return cast(T, held[1])

    return until_changed(space, key, current)
