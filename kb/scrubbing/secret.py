from typing import NamedTuple


class Secret(NamedTuple):
    """Where a secret stands, in characters, and which rule found it."""

    start: int
    end: int
    rule: str
