"""Bringing each page into step with its document. A page is written whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Literal

from django.db import transaction
from django.db.models import Min

from ingest.documents import Document, Remark
from ingest.models import ImportedPage
from ingest.pipeline.destination import Destination
from ingest.pipeline.history import Earlier, content_of, stored_key
from ingest.pipeline.layout import Placed
from ingest.pipeline.remarks import remark_digests, store_remarks
from ingest.pipeline.report import PageNote
from ingest.pipeline.updating import update_page
from ingest.purged import digest_of_record
from kb.actions.approval import checked_status, was_rejected
from kb.actions.new_pages import NewPages
from kb.actions.tree import next_position
from kb.analysis import Analysis
from kb.content import Content, checked
from kb.errors import InvalidInput
from kb.models import Artifact, Change, Proposal, Snapshot, Status

Outcome = Literal["created", "updated", "unchanged"]
# Gaps between siblings let a later import add a page without moving the others.
_POSITION_GAP = 100


class PageWriter:
    def __init__(self, to: Destination, history: dict[str, Earlier]) -> None:
        self.actor, self.source, self.report = to.actor, to.source, to.report
        self._to, self._history = to, history
        # Each key is asked for several times, and each answer takes a scan for secrets.
        self._stored_key = cache(partial(stored_key, scrubber=to.part.scrubber))
        self._purged = set(self.source.purged_pages.values_list("digest", flat=True))
        self._last_positions: dict[str, int] = {}
        self._new_pages: NewPages | None = None
        self._created: list[tuple[ImportedPage, Sequence[Remark]]] = []

    @contextmanager
    def batch(self) -> Iterator[None]:
        """`write` goes inside it. Its pages commit together."""
        with transaction.atomic():
            yield
            self._save_created()
            self._new_pages = None

    def is_new(self, placed: Placed) -> bool:
        return self._stored_key(placed.page.key) not in self._history

    def write(
        self,
        placed: Placed,
        document: Document,
        snapshot: Snapshot | None,
        analysis: Analysis | None,
    ) -> Outcome:
        key = self._stored_key(document.key)
        earlier = self._history.get(key)
        before = earlier.load() if earlier else None
        wanted = ImportedPage(
            source=self.source,
            key=key,
            changeset=self.actor.changeset,
            content=checked(content_of(document)).as_dict(),
            status=checked_status(document.status),
            parent_key=self._stored_key(placed.parent_key),
            date=document.stamp.date,
            remarks=remark_digests(document.remarks),
        )
        if self._purged and not earlier and digest_of_record(wanted) in self._purged:
            raise InvalidInput("Its page was purged here, so it stays out until it changes.")
        wanted.position = self._position(wanted.parent_key, before)
        stands = before if earlier and not earlier.is_undone else None
        # Someone put it in the trash, and an import does not overrule them.
        if stands and stands.artifact.trashed_at and not stands.is_removed:
            return "unchanged"
        if stands and _facts(stands) == _facts(wanted):
            self._to.page_ids[document.key] = stands.artifact_id
            # An attempt that was killed may have written it under this same change set.
            return self._outcome_so_far(stands)
        parent_id = self._to.page_ids.get(placed.parent_key)
        if before:
            # Its parent may be among them.
            self._save_created()
            with transaction.atomic():
                outcome = self._update(before, wanted, document, parent_id, snapshot)
                brought = stands.remarks if stands else {}
                store_remarks(self.actor, wanted.artifact, document.remarks, brought)
                wanted.save()
        else:
            outcome = self._create(wanted, document, parent_id, snapshot, analysis)
        if outcome != "unchanged":
            self._note_if_rejected(wanted.artifact)
        self._to.page_ids[document.key] = wanted.artifact_id
        return outcome

    def _create(
        self,
        wanted: ImportedPage,
        document: Document,
        parent_id: str | None,
        snapshot: Snapshot | None,
        analysis: Analysis | None,
    ) -> Outcome:
        self._new_pages = self._new_pages or NewPages(actor=self.actor, source=self.source)
        wanted.artifact = self._new_pages.add(
            Content(**wanted.content),
            status=Status.STAGED if self._to.is_staged else Status(wanted.status),
            parent_id=parent_id,
            position=wanted.position,
            path=document.path,
            snapshot=snapshot,
            stamp=document.stamp,
            past=document.history,
            analysis=analysis,
        )
        self._created.append((wanted, document.remarks))
        return "created"

    def _save_created(self) -> None:
        if self._new_pages and self._created:
            self._new_pages.save()
            ImportedPage.objects.bulk_create(record for record, _ in self._created)
            for record, remarks in self._created:
                store_remarks(self.actor, record.artifact, remarks, {})
            self._created = []

    def _update(
        self,
        before: ImportedPage,
        wanted: ImportedPage,
        document: Document,
        parent_id: str | None,
        snapshot: Snapshot | None,
    ) -> Outcome:
        is_same = _says(before) == _says(wanted) and before.artifact.path == document.path
        if update_page(self._to, before, wanted, document, parent_id, snapshot):
            return "created"
        return "unchanged" if is_same else "updated"

    def _note_if_rejected(self, page: Artifact) -> None:
        if page.status == Status.REJECTED and was_rejected(page):
            self.report.rejected_before.append(PageNote(page.pk, page.title))

    def _position(self, siblings: str, before: ImportedPage | None) -> int:
        """The position it had, if that is still in order."""
        stays = before is not None and before.parent_key == siblings
        last = self._last_positions.get(siblings, -_POSITION_GAP)
        if before and stays and before.position > last:
            position = before.position
        elif not siblings and siblings not in self._last_positions:
            # Just before the source's other top pages, or else after all that the space has.
            tops = self.source.artifacts.filter(parent=None, trashed_at=None)
            first = tops.aggregate(first=Min("position"))["first"]
            position = next_position(self.source.space_id, None) if first is None else first - 1
        else:
            position = last + (1 if self._history else _POSITION_GAP)
        self._last_positions[siblings] = position
        return position

    def _outcome_so_far(self, record: ImportedPage) -> Outcome:
        changeset, page = self.actor.changeset, record.artifact
        if changeset is None or record.changeset_id != changeset.pk:
            return "unchanged"
        self._note_if_rejected(page)
        if changeset.proposals.filter(artifact=page, operation=Proposal.Operation.EDIT).exists():
            self.report.conflicts.append(PageNote(page.pk, page.title))
        change = Change.objects.filter(changeset=changeset, artifact=page).first()
        is_new = change and (change.revision_before_id is None or change.state_before["is_trashed"])
        return "created" if is_new else "updated"


def _says(record: ImportedPage) -> tuple[object, ...]:
    return record.content, record.status, record.remarks


def _facts(record: ImportedPage) -> tuple[object, ...]:
    return record.key, _says(record), record.parent_key, record.position, record.is_removed
