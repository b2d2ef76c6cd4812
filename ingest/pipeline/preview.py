"""What an import would bring, without touching the database."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ingest.documents import Skipped
from ingest.origins import Origin
from ingest.pipeline.layout import Placed, lay_out
from ingest.pipeline.parts import Page, Reading, Text
from ingest.pipeline.reading import read_origin
from ingest.pipeline.report import MOST_LISTED
from kb.jobs.progress import Progress
from kb.scrubbing.scrubber import BUILT_IN, Scrubber

T = TypeVar("T")

MOST_ROWS = 200
SAMPLES = 3
LONGEST_SAMPLE = 6_000


@dataclass(frozen=True)
class TreeRow:
    depth: int
    title: str
    kind: str
    # How many pages are under it, at any depth.
    below: int


@dataclass(frozen=True)
class Sample:
    title: str
    kind: str
    path: str
    body: str
    original: str = ""


@dataclass(kw_only=True)
class Preview:
    """Restricted items are only counted."""

    format: str
    format_label: str
    pages: int = 0
    kinds: dict[str, int] = field(default_factory=dict)
    revisions: int = 0
    comments: int = 0
    evidence: int = 0
    # Those that the reader names. Files that pages link to come on top.
    attachments: int = 0
    transcripts: int = 0
    tool_calls: int = 0
    restricted: int = 0
    secrets: int = 0
    unconverted: dict[str, int] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    tree: list[TreeRow] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)


def preview_origin(
    origin: Origin, progress: Progress | None = None, scrubber: Scrubber = BUILT_IN
) -> Preview:
    with read_origin(origin, progress, scrubber) as reading:
        return preview_reading(reading)


def preview_reading(reading: Reading) -> Preview:
    part, restricted = reading.open, reading.restricted
    name = part.scrubber.scrub(reading.origin.name).text
    placed = lay_out(part, elsewhere=restricted, source_name=name)
    pages = [one.page for one in placed if not one.page.is_folder]
    preview = Preview(
        format=reading.format.name,
        format_label=reading.format.label,
        pages=len(pages),
        kinds=dict(Counter(page.kind for page in pages)),
        evidence=len(part.evidence),
        attachments=len(part.files),
        restricted=len(restricted.pages) + len(restricted.evidence),
        secrets=sum(part.secrets.values()),
        skipped=part.skipped[:MOST_LISTED],
        tree=_tree(placed),
        samples=_samples(pages, list(part.evidence.values())),
    )
    unconverted: Counter[str] = Counter()
    for document in map(Page.load, pages):
        preview.revisions += len(document.history)
        preview.comments += len(document.remarks)
        unconverted.update(document.unconverted)
    preview.unconverted = dict(unconverted.most_common(MOST_LISTED))
    return preview


def _tree(placed: Sequence[Placed]) -> list[TreeRow]:
    """The upper levels win where there are too many rows."""
    below: Counter[str] = Counter()
    for one in reversed(placed):
        below[one.parent_key] += below[one.page.key] + (not one.page.is_folder)
    shown = sorted(range(len(placed)), key=lambda index: placed[index].depth)[:MOST_ROWS]
    rows = (placed[index] for index in sorted(shown))
    return [TreeRow(one.depth, one.page.title, one.page.kind, below[one.page.key]) for one in rows]


def _samples(pages: Sequence[Page], evidence: Sequence[Text]) -> list[Sample]:
    written = [page for page in pages if page.body_digest]
    samples = []
    for page in _spread(written, SAMPLES):
        original = page.original.content.load().text if page.original else ""
        body = page.load().body[:LONGEST_SAMPLE]
        samples.append(Sample(page.title, page.kind, page.path, body, original[:LONGEST_SAMPLE]))
    for text in _spread(evidence, SAMPLES - len(samples)):
        content = text.content.load()
        body = content.text[:LONGEST_SAMPLE]
        samples.append(Sample(content.title or text.path, "evidence", text.path, body))
    return samples


def _spread(items: Sequence[T], most: int) -> list[T]:
    """From the middle of each stretch, since a source tends to begin with its least typical."""
    count = min(most, len(items))
    return [items[(2 * index + 1) * len(items) // (2 * count)] for index in range(count)]
