from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from kb.jobs.progress import Progress

T = TypeVar("T")

# A batch is one transaction, and other writers to the space wait for it.
MOST_ITEMS = 32
MOST_BYTES = 500_000


def in_batches(
    stage: str, items: Sequence[T], progress: Progress, size_of: Callable[[T], int]
) -> Iterator[list[T]]:
    """Progress is reported, and so a cancellation noticed, between batches. They start small."""
    done = 0
    while done < len(items):
        progress.report(stage, done, len(items))
        batch, size = [], 0
        for item in items[done : done + min(MOST_ITEMS, done // 2 + 1)]:
            batch.append(item)
            size += size_of(item)
            if size > MOST_BYTES:
                break
        yield batch
        done += len(batch)
    if items:
        progress.report(stage, done, done)
