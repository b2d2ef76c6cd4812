"""The file that lists an export, and holds what its Markdown cannot."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from kb.errors import InvalidInput

NAME = "lorewell-export.json"
FORMAT = "lorewell-export"
VERSION = 1


@dataclass(kw_only=True)
class PageEntry:
    id: str
    # Empty for a folder that has no text of its own.
    file: str
    # Where the pages under it are.
    folder: str
    title: str
    parent: str | None
    updated: str
    # `key` is the link as kb.markup.wikilinks has it, and `target` an id, or null if it is red.
    links: list[dict[str, Any]] = field(default_factory=list)
    citations: list[dict[str, Any]] = field(default_factory=list)
    # [offset, as in the file, as stored], for each link that was respelled to work in the folder.
    respelled: list[list[Any]] = field(default_factory=list)
    # Of the body in the file. Offsets hold only while it matches.
    body_sha256: str = ""


@dataclass(kw_only=True)
class EvidenceEntry:
    id: str
    file: str
    path: str
    title: str
    author: str = ""
    date: str = ""
    # Set where this is an earlier version of that page.
    page: str = ""


@dataclass(kw_only=True)
class Manifest:
    space: dict[str, Any]
    # Parents come first, and siblings in their order.
    pages: list[PageEntry] = field(default_factory=list)
    evidence: list[EvidenceEntry] = field(default_factory=list)
    # From id to file.
    attachments: dict[str, str] = field(default_factory=dict)
    # From each file of the export to its SHA-256.
    files: dict[str, str] = field(default_factory=dict)

    def as_bytes(self) -> bytes:
        values = {"format": FORMAT, "version": VERSION} | asdict(self)
        return json.dumps(values, ensure_ascii=False, indent=1).encode() + b"\n"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_manifest(content: bytes) -> Manifest:
    try:
        values = json.loads(content)
        if values.pop("format") != FORMAT:
            raise ValueError
        if (version := values.pop("version")) != VERSION:
            raise InvalidInput(
                f"{NAME} is in version {version!r:.20} of the export format, and this Lorewell "
                f"reads version {VERSION}. Upgrade Lorewell, or remove that file to import the "
                "rest as plain Markdown."
            )
        return Manifest(
            space=dict(values["space"]),
            pages=[PageEntry(**_known(entry, PageEntry)) for entry in values["pages"]],
            evidence=[
                EvidenceEntry(**_known(entry, EvidenceEntry)) for entry in values["evidence"]
            ],
            attachments=dict(values["attachments"]),
            files=dict(values["files"]),
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InvalidInput(
            f"{NAME} is damaged. Export again, or remove it to use the rest as plain Markdown."
        ) from None


def _known(entry: dict[str, Any], kind: type[PageEntry | EvidenceEntry]) -> dict[str, Any]:
    """A key can be added to the format without a new version."""
    return {one.name: entry[one.name] for one in fields(kind) if one.name in entry}
