from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ingest.documents import Document, Skipped, TextFile
from ingest.readers.decisions import Record, link_decisions, read_record
from ingest.readers.file_types import is_readable
from ingest.readers.frontmatter import split_frontmatter
from ingest.readers.ordering import in_reading_order, stated_position
from ingest.readers.pages import read_page
from ingest.readers.rules import Rule, holds_rules, read_rules, without_repeats
from ingest.readers.texts import or_skipped


@dataclass(frozen=True)
class _Reading:
    content: Document | Record | list[Rule] | Skipped
    position: float | None = None


def read_documents(
    files: Sequence[TextFile], *, titles: Mapping[str, str] | None = None
) -> list[Document | Skipped]:
    """Every file's documents, or the reason it has none, in reading order.

    A file in `titles` is a page with that title, even if it is empty or not named as Markdown.
    """
    readings = {file.path: _read_or_skip(file, (titles or {}).get(file.path, "")) for file in files}
    positions = {path: r.position for path, r in readings.items() if r.position is not None}
    contents = {path: readings[path].content for path in in_reading_order(readings, positions)}
    decisions = link_decisions([item for item in contents.values() if isinstance(item, Record)])
    rules = without_repeats({p: item for p, item in contents.items() if isinstance(item, list)})

    results: list[Document | Skipped] = []
    for path, content in contents.items():
        if isinstance(content, list):
            results.extend(rules[path])
        else:
            results.append(decisions[path] if isinstance(content, Record) else content)
    return results


def _read_or_skip(file: TextFile, title: str) -> _Reading:
    if not (title or is_readable(file.path)):
        return _Reading(Skipped(file.path, "Not a Markdown file."))
    if not (title or file.text.strip()):
        return _Reading(Skipped(file.path, "The file is empty."))
    reading = or_skipped(file.path, "Markdown", lambda: _read(file, title))
    return _Reading(reading) if isinstance(reading, Skipped) else reading


def _read(file: TextFile, title: str) -> _Reading:
    frontmatter, text = split_frontmatter(file.text)
    if holds_rules(file.path, frontmatter):
        return _Reading(read_rules(file))
    page = read_page(file.path, frontmatter, text, known_title=title)
    return _Reading(read_record(page) or page.note, stated_position(frontmatter))
