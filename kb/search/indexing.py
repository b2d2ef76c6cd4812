"""Keeps an artifact's rows in the search index equal to its text."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date

from kb.analysis import Analysis
from kb.content import Content
from kb.contracts.definitions import Contract, contract_for
from kb.models import Artifact, Revision, SearchEntry, Space, Status
from kb.search.entries import NewEntry, fingerprint_of, new_entry, save_entries
from kb.search.postings import EntryRows, PageText

SEARCHABLE_STATUSES = (Status.ACCEPTED, Status.CANDIDATE, Status.SUPERSEDED)
# Where a page says which day it is about, that counts for more than the day it was saved.
_DATE_FIELDS = ("date", "ended", "started")


def index_artifact(artifact: Artifact) -> None:
    """Call it in the transaction that changed the artifact, after `lock_space`."""
    space_id = artifact.space_id
    wanted = wanted_entries(
        artifact, language_of(space_id), lambda kind: contract_for(space_id, kind)
    )
    for entry in SearchEntry.objects.filter(artifact=artifact):
        if entry.fingerprint not in wanted:
            entry.delete()
            continue
        _, standing = wanted.pop(entry.fingerprint)
        if any(getattr(entry, name) != value for name, value in standing.items()):
            SearchEntry.objects.filter(pk=entry.pk).update(**standing)
    save_entries([_entry(artifact, fingerprint, *one) for fingerprint, one in wanted.items()])


def entries_of_new_artifact(
    artifact: Artifact, *, language: str, contract: Contract, analysis: Analysis | None
) -> Iterator[NewEntry]:
    """For an import, which saves those of many pages at once."""
    wanted = wanted_entries(artifact, language, lambda _: contract)
    for fingerprint, (text, standing) in wanted.items():
        rows = analysis.rows if analysis and analysis.text == text else None
        yield _entry(artifact, fingerprint, text, standing, rows)


def text_to_index(content: Content, contract: Contract, language: str) -> PageText:
    return _searchable_text(content, _details(contract, content), language)


def language_of(space_id: int) -> str:
    """Read afresh, since a long import's own copy of its space may be out of date."""
    return Space.objects.values_list("language", flat=True).get(pk=space_id)


def _entry(
    artifact: Artifact,
    fingerprint: str,
    text: PageText,
    standing: dict[str, object],
    rows: EntryRows | None = None,
) -> NewEntry:
    entry = SearchEntry(
        artifact=artifact, space_id=artifact.space_id, fingerprint=fingerprint, **standing
    )
    return new_entry(entry, text, rows)


def wanted_entries(
    artifact: Artifact, language: str, contract_of: Callable[[str], Contract]
) -> dict[str, tuple[PageText, dict[str, object]]]:
    """By fingerprint, the texts that people and agents search, each with who finds it and how."""
    if artifact.trashed_at or artifact.status not in SEARCHABLE_STATUSES:
        return {}
    readings: list[tuple[Artifact | Revision, date, dict[str, bool]]] = [
        (artifact, _written_on(artifact.head_revision), {"for_people": True, "for_agents": True})
    ]
    if artifact.has_unapproved_edit and (approved := artifact.approved):
        readings[0][2]["for_agents"] = False
        audience = {"for_people": False, "for_agents": True}
        readings.append((approved, _written_on(approved), audience))
    wanted: dict[str, tuple[PageText, dict[str, object]]] = {}
    for page, saved_on, audience in readings:
        if page.is_report or (page.is_folder and not page.body.strip()):
            continue
        details = _details(contract_of(page.kind), page) if page.fields else ()
        text = _searchable_text(page, details, language)
        standing = {"status": artifact.status, "date": _own_date(page) or saved_on, **audience}
        _, first = wanted.setdefault(fingerprint_of(text), (text, standing))
        first["for_agents"] = first["for_agents"] or audience["for_agents"]
    return wanted


def _searchable_text(
    page: Artifact | Revision | Content, details: tuple[str, ...], language: str
) -> PageText:
    return PageText(
        kind=page.kind,
        title=page.title,
        body=page.body,
        description=page.description,
        aliases=tuple(page.aliases),
        tags=tuple(page.tags),
        details=details,
        language=language,
    )


def _written_on(revision: Revision) -> date:
    return (revision.source_date or revision.created_at).date()


def _own_date(page: Artifact | Revision) -> date | None:
    for name in _DATE_FIELDS:
        with suppress(ValueError):
            return date.fromisoformat(str(page.fields.get(name))[:10])
    return None


def _details(contract: Contract, page: Artifact | Revision | Content) -> tuple[str, ...]:
    """The free text among the fields that the page's contract names."""
    details: list[str] = []
    for name, schema in contract.fields.items():
        if name not in _DATE_FIELDS and not schema.keys() & {"enum", "format", "readOnly"}:
            value = page.fields.get(name)
            values = value if isinstance(value, list) else [value]
            details += [item for item in values if isinstance(item, str)]
    return tuple(details)
