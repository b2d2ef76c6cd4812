import logging
from collections.abc import Sequence
from dataclasses import dataclass

from ingest.documents import Document, Skipped, TextFile
from ingest.readers.decisions import Record, link_decisions, read_record
from ingest.readers.file_types import is_readable
from ingest.readers.frontmatter import split_frontmatter
from ingest.readers.ordering import in_reading_order, stated_position
from ingest.readers.pages import read_page
from ingest.readers.rules import Rule, holds_rules, read_rules, without_repeats
from kb.errors import InvalidInput

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Reading:
    content: Document | Record | list[Rule] | Skipped
    position: float | None = None


def read_documents(files: Sequence[TextFile]) -> list[Document | Skipped]:
    """Every file's documents, or the reason it has none, in reading order."""
    readings = {file.path: _read_or_skip(file) for file in files}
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


def _read_or_skip(file: TextFile) -> _Reading:
    if not is_readable(file.path):
        return _Reading(Skipped(file.path, "Not a Markdown file."))
    if not file.text.strip():
        return _Reading(Skipped(file.path, "The file is empty."))
    try:
        return _read(file)
    except InvalidInput as error:
        return _Reading(Skipped(file.path, str(error)))
    except Exception as error:
        # One file must not stop an import. The error's message could quote the file's text.
        cause = type(error).__name__
        logger.warning("A reader failed with %s", cause)
        return _Reading(Skipped(file.path, f"The file could not be read as Markdown ({cause})."))


def _read(file: TextFile) -> _Reading:
    frontmatter, text = split_frontmatter(file.text)
    if holds_rules(file.path, frontmatter):
        return _Reading(read_rules(file))
    page = read_page(file.path, frontmatter, text)
    return _Reading(read_record(page) or page.note, stated_position(frontmatter))
