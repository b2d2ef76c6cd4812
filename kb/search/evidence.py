"""Keeps evidence in the search index."""

from kb.models import SearchEntry, Snapshot, Status
from kb.search.entries import fingerprint_of, new_entry, save_entries
from kb.search.indexing import language_of
from kb.search.postings import EVIDENCE, PageText


def index_snapshot(snapshot: Snapshot) -> None:
    """Of each file, only the current snapshot is found. Call it after `lock_space`."""
    entries = SearchEntry.objects.filter(
        snapshot__source_id=snapshot.source_id, snapshot__path=snapshot.path
    )
    if not snapshot.is_current:
        entries.filter(snapshot=snapshot).delete()
        return
    text = evidence_text(snapshot)
    fingerprint = fingerprint_of(text)
    stored = list(entries.values_list("snapshot_id", "fingerprint"))
    if stored == [(snapshot.pk, fingerprint)]:
        return
    if stored:
        entries.delete()
    entry = SearchEntry(
        snapshot=snapshot,
        space_id=snapshot.space_id,
        fingerprint=fingerprint,
        for_people=True,
        for_agents=True,
        status=Status.ACCEPTED,
        date=(snapshot.source_date or snapshot.created_at).date(),
    )
    save_entries([new_entry(entry, text)])


def evidence_text(snapshot: Snapshot) -> PageText:
    return PageText(
        kind=EVIDENCE,
        title=snapshot.title or snapshot.path,
        body=snapshot.text,
        aliases=(snapshot.path,) if snapshot.title else (),
        language=language_of(snapshot.space_id),
        is_markdown=False,
    )
