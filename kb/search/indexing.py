"""Keeps an artifact's rows in the search index equal to its text."""

import hashlib
import json
from dataclasses import astuple

from django.db import connection

from kb.contracts.definitions import contract_for
from kb.models import Artifact, Revision, SearchEntry, Status
from kb.search.postings import CountedPage, PageText, count_terms
from kb.search.terms import title_key

SEARCHABLE_STATUSES = (Status.ACCEPTED, Status.CANDIDATE, Status.SUPERSEDED)


def index_artifact(artifact: Artifact) -> None:
    """Call it in the transaction that changed the artifact, holding that row's lock."""
    for_people, for_agents, texts = _wanted(artifact)
    entries = SearchEntry.objects.filter(artifact=artifact)
    for entry in entries.only("fingerprint", "for_people", "for_agents"):
        audience = (entry.fingerprint == for_people, entry.fingerprint == for_agents)
        if texts.pop(entry.fingerprint, None) is None:
            entry.delete()
        elif audience != (entry.for_people, entry.for_agents):
            entry.for_people, entry.for_agents = audience
            entry.save(update_fields=["for_people", "for_agents"])
    for fingerprint, text in texts.items():
        entry = SearchEntry(
            artifact=artifact,
            space_id=artifact.space_id,
            fingerprint=fingerprint,
            for_people=fingerprint == for_people,
            for_agents=fingerprint == for_agents,
        )
        _write_entry(entry, text)


def _wanted(artifact: Artifact) -> tuple[str, str, dict[str, PageText]]:
    """The fingerprints of what people and agents search, and the texts by fingerprint."""
    if artifact.trashed_at or artifact.status not in SEARCHABLE_STATUSES:
        return "", "", {}
    head = _searchable_text(artifact.space_id, artifact)
    approved = head
    if artifact.has_unapproved_edit and artifact.approved:
        approved = _searchable_text(artifact.space_id, artifact.approved)
    for_people, for_agents = _fingerprint(head), _fingerprint(approved)
    texts = {for_people: head, for_agents: approved}
    return for_people, for_agents, {key: text for key, text in texts.items() if text}


def _searchable_text(space_id: int, page: Artifact | Revision) -> PageText | None:
    if page.is_report or (page.is_folder and not page.body.strip()):
        return None
    return PageText(
        kind=page.kind,
        title=page.title,
        body=page.body,
        description=page.description,
        aliases=tuple(page.aliases),
        tags=tuple(page.tags),
        details=_details(space_id, page) if page.fields else (),
    )


def _details(space_id: int, page: Artifact | Revision) -> tuple[str, ...]:
    """The free text among the fields that the page's contract names."""
    details: list[str] = []
    for name, schema in contract_for(space_id, page.kind).fields.items():
        if not schema.keys() & {"enum", "format", "readOnly"}:
            value = page.fields.get(name)
            values = value if isinstance(value, list) else [value]
            details += [item for item in values if isinstance(item, str)]
    return tuple(details)


def _fingerprint(text: PageText | None) -> str:
    return hashlib.sha256(json.dumps(astuple(text)).encode()).hexdigest() if text else ""


def _write_entry(entry: SearchEntry, text: PageText) -> None:
    counted = count_terms(text)
    entry.kind, entry.title, entry.description = text.kind, text.title, text.description
    entry.title_key = title_key(text.title)
    entry.length = counted.page_counts.total()
    entry.passage_count = len(counted.passages)
    entry.passages_length = sum(counts.total() for counts in counted.passage_counts)
    entry.save()
    _copy_passages(entry, counted)
    _copy_postings(entry, counted)


def _copy_passages(entry: SearchEntry, counted: CountedPage) -> None:
    statement = "COPY kb_passage (entry_id, position, heading, text) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for position, passage in enumerate(counted.passages):
            copy.write_row((entry.pk, position, " › ".join(passage.headings), passage.text))


def _copy_postings(entry: SearchEntry, counted: CountedPage) -> None:
    statement = """
        COPY kb_posting (entry_id, space_id, page_length, term, position, count, length, page_count)
        FROM STDIN
    """
    page = (entry.pk, entry.space_id, entry.length)
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for posting in counted.postings():
            copy.write_row(page + posting)
