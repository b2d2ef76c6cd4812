"""What compiling gives, whatever the target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Included:
    artifact_id: str
    title: str
    kind: str
    # Its line in the always-loaded file, from 1. None if it is reached through the index.
    line: int | None


@dataclass(frozen=True)
class LeftOut:
    artifact_id: str
    title: str
    reason: str


@dataclass(frozen=True)
class Compiled:
    # By path, relative to the repository.
    files: dict[str, bytes]
    # The always-loaded file with its hand-written part, and its size.
    text: str
    line_count: int
    byte_count: int
    included: list[Included]
    left_out: list[LeftOut]
    warnings: list[str]
