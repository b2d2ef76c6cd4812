"""What readers take and give. Paths are relative to the source, NFC, with forward slashes."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class TextFile:
    """A decoded and scrubbed file, with LF line ends and no BOM."""

    path: str
    text: str


@dataclass(frozen=True)
class Document:
    """One page to be."""

    # Identifies the page within its source across imports: the path, or "path#section".
    key: str
    path: str
    kind: str
    title: str
    body: str
    description: str = ""
    status: str = "accepted"
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str
