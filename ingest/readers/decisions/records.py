"""One decision record, before its relations are resolved against the others."""

import re
from dataclasses import dataclass, replace

from ingest.documents import Document
from ingest.readers import prose
from ingest.readers.decisions.dates import find_date
from ingest.readers.decisions.detection import is_record, record_number
from ingest.readers.decisions.parts import Parts, find_parts
from ingest.readers.decisions.relations import Mention, find_mentions
from ingest.readers.decisions.statuses import map_status
from ingest.readers.decisions.summaries import decision_sentence
from ingest.readers.pages import Page

_MAX_RECORDED_STATUS = 500
_WITHDRAWN_TEXT = re.compile(r"~~.*?~~|<(del|s|strike)>(?:(?!<\1>).)*?</\1>|^\[ \].*", re.MULTILINE)
_NUMBERING = re.compile(r"^(?:adr\W*)?\d+\W+(?=\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    document: Document
    number: int | None
    mentions: list[Mention]


def read_record(page: Page) -> Record | None:
    """None if the page is not a decision record."""
    parts = find_parts(page)
    status_source = parts.status_source[:5000]
    status = map_status(prose.plain_lines(page.outline, _WITHDRAWN_TEXT.sub("", status_source)))
    if not is_record(page, parts, has_known_status=status is not None):
        return None
    sentence = decision_sentence(page.outline, parts)
    recorded = _recorded_status(page, status_source)
    if not recorded and sentence and "outcome" in parts.sections:
        status = "accepted"
    stated = {"recorded_status": recorded, "date": _date(page, parts)}
    description = page.note.description if page.has_own_description else sentence
    document = replace(
        page.note,
        kind="decision",
        status=status or "candidate",
        description=description or _NUMBERING.sub("", page.note.title),
        fields=page.note.fields | {name: value for name, value in stated.items() if value},
    )
    return Record(document, record_number(page), find_mentions(page.outline, parts))


def _recorded_status(page: Page, source: str) -> str:
    lines = [prose.flattened(line) for line in prose.plain_lines(page.outline, source).split("\n")]
    return prose.shorten("; ".join(filter(None, lines)), _MAX_RECORDED_STATUS)


def _date(page: Page, parts: Parts) -> str:
    labelled = [parts.labels.get(name, "") for name in ("date", "decisiondate", "decided")]
    section = [source for block in parts.sections.get("date", ()) for source in block.inlines]
    written = next(filter(None, [*labelled, *section]), parts.status_source)
    return find_date(prose.plain_text(page.outline, written))
