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

_by_space: dict[int, tuple[datetime, dict[Hashable, Any]]] = {}
_built: dict[tuple[int, Hashable], tuple[object, Any]] = {}


def already_known(space: Space, key: Hashable) -> object | None:
    held = _by_space.get(space.pk)
    return held[1].get(key) if held and held[0] == space.changed_at else None


def until_changed(space: Space, key: Hashable, compute: Callable[[], T]) -> T:
    """`key` must hold whatever else the value depends on, such as the reader's role."""
    held = _by_space.get(space.pk)
    if held is None or held[0] != space.changed_at:
        held = _by_space[space.pk] = (space.changed_at, {})
    values = held[1]
    if key not in values:
        if sum(len(others) for _, others in list(_by_space.values())) >= _MOST_ENTRIES:
            _by_space.clear()
        values[key] = compute()
    return cast(T, values[key])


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
