from dataclasses import dataclass, field

from ingest.documents import Skipped


@dataclass
class LinkCounts:
    """Each page's distinct targets."""

    resolved: int = 0
    # The source has no such file either.
    broken_in_source: int = 0
    # The source has the file, but it did not come in.
    lost: int = 0


@dataclass(frozen=True)
class PageNote:
    id: str
    title: str


@dataclass(frozen=True)
class ScrubbedFile:
    path: str
    secrets: int


@dataclass(kw_only=True)
class Report:
    """What an import did. Its fields are the keys of `lorewell ingest --json`."""

    format: str
    origin: str
    commit: str
    pages: int = 0
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    kinds: dict[str, int] = field(default_factory=dict)
    attachments: int = 0
    # Files that are neither Markdown nor linked from it.
    other_files: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    links: LinkCounts = field(default_factory=LinkCounts)
    scrubbed: list[ScrubbedFile] = field(default_factory=list)
    # Edited here and at the source in the same place; the source's side waits as a proposal.
    conflicts: list[PageNote] = field(default_factory=list)
    removed_at_source: list[PageNote] = field(default_factory=list)
    # A person has rejected what the source says here, so it was not offered again.
    rejected_before: list[PageNote] = field(default_factory=list)
    approved: int = 0
    transcripts: int = 0
    tool_calls: int = 0
