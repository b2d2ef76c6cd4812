"""What one pass of a dream did and cost. It holds numbers, under wording from the code."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from kb.models import Job


@dataclass
class PassRecord:
    # Of the pass's function.
    name: str = ""
    seconds: float = 0
    calls: int = 0
    cached_calls: int = 0
    tokens: int = 0
    # At the price that was set when it ran; None where there was none.
    dollars: float | None = None
    # By noun, as `counted` takes it: "page read,pages read".
    counts: dict[str, int] = field(default_factory=dict)
    left: dict[str, int] = field(default_factory=dict)
    # The exception's class. Its message could quote a page.
    error: str = ""


_current: ContextVar[PassRecord | None] = ContextVar("the pass that is running", default=None)


def count(noun: str, number: int = 1) -> None:
    """Adds to what the running pass did. `noun` is like "page read,pages read", never a title."""
    if number and (record := _current.get()):
        record.counts[noun] = record.counts.get(noun, 0) + number


def leave(noun: str, number: int) -> None:
    """Says how much of the running pass's work waits for the next dream."""
    if record := _current.get():
        record.left = {name: left for name, left in (record.left | {noun: number}).items() if left}


@contextmanager
def recording(record: PassRecord) -> Iterator[None]:
    earlier = _current.set(record)
    try:
        yield
    finally:
        _current.reset(earlier)


def records_of(job: Job) -> list[PassRecord]:
    return [PassRecord(**part) for part in job.parts]
