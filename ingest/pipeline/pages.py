"""Bringing each page into step with its document. A page is written whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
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
from kb.actions.approval import checked_status, set_status, was_rejected
from kb.actions.artifacts import edit_artifact
from kb.actions.imported import set_left_source, set_source_path, stage_again
from kb.actions.new_pages import NewPages
from kb.actions.proposals import propose
from kb.actions.rejections import AlreadyRejected
from kb.actions.tree import move_artifact, next_position, restore_from_trash, trash_artifact
from kb.actions.writing import lock_artifact
from kb.content import Content, checked, merge_content
from kb.contracts.definitions import steering_kinds
from kb.errors import InvalidInput, NotAllowed
from kb.merging import MergeConflict
from kb.models import Artifact, Change, Proposal, Snapshot, Status

Outcome = Literal["created", "updated", "unchanged"]
# Gaps between siblings let a later import add a page without moving the others.
_POSITION_GAP = 100
_CONFLICT = "The source changed where the page had also been edited here."


class PageWriter:
    def __init__(self, to: Destination, history: dict[str, Earlier]) -> None:
        self.actor, self.source, self.report = to.actor, to.source, to.report
        self._to, self._history = to, history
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

    def write(self, placed: Placed, document: Document, snapshot: Snapshot | None) -> Outcome:
        key = stored_key(document.key)
        earlier = self._history.get(key)
        before = earlier.load() if earlier else None
        wanted = ImportedPage(
            source=self.source,
            key=key,
            changeset=self.actor.changeset,
            content=checked(content_of(document)).as_dict(),
            status=checked_status(document.status),
            parent_key=stored_key(placed.parent_key),
            date=document.stamp.date,
            remarks=remark_digests(document.remarks),
        )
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
            outcome = self._create(wanted, document, parent_id, snapshot)
        if outcome != "unchanged":
            self._note_if_rejected(wanted.artifact)
        self._to.page_ids[document.key] = wanted.artifact_id
        return outcome

    @transaction.atomic
    def note_removal(self, record: ImportedPage) -> None:
        """The page stays, flagged. A rule or decision that has gone should stop steering."""
        page = record.artifact
        if page.trashed_at or page.is_folder:
            return
        if page.left_source or not record.is_removed:
            self.report.removed_at_source.append(PageNote(page.pk, page.title))
        if record.is_removed:
            return
        set_left_source(actor=self.actor, artifact_id=page.pk, has_left=True)
        is_live = page.status in (Status.ACCEPTED, Status.CANDIDATE)
        if page.kind in steering_kinds() and is_live and record.status != Status.RETIRED:
            if page.approved_id:
                self._propose_status(page, Status.RETIRED, "It is no longer in its source.")
            else:
                set_status(actor=self.actor, artifact_id=page.pk, status=Status.RETIRED)
            record.status = Status.RETIRED
        self._record_removal(record)

    @transaction.atomic
    def withdraw(self, record: ImportedPage) -> None:
        """Its source now keeps it from some readers, so it leaves the open space."""
        if record.artifact.trashed_at:
            return
        try:
            trash_artifact(actor=self.actor, artifact_id=record.artifact_id)
        except NotAllowed:
            self.note_removal(record)
        else:
            self.report.restricted.withdrawn += 1
            self._record_removal(record)

    def _record_removal(self, record: ImportedPage) -> None:
        assert self.actor.changeset
        record.pk, record.changeset, record.is_removed = None, self.actor.changeset, True
        record.save()

    def _create(
        self,
        wanted: ImportedPage,
        document: Document,
        parent_id: str | None,
        snapshot: Snapshot | None,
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
        actor = self.actor
        wanted.artifact = page = lock_artifact(actor, before.artifact_id, with_trash=True)
        was_trashed = page.trashed_at is not None
        if was_trashed and self._to.is_staged:
            stage_again(actor=actor, artifact_id=page.pk)
        elif was_trashed:
            restore_from_trash(actor=actor, artifact_id=page.pk)
        if page.left_source:
            set_left_source(actor=actor, artifact_id=page.pk, has_left=False)
        if page.path != document.path:
            set_source_path(actor=actor, artifact_id=page.pk, path=document.path)
        # A new order among its siblings does not fetch back a page that someone moved away.
        is_reordered = before.position != wanted.position and page.parent_id == parent_id
        if before.parent_key != wanted.parent_key or is_reordered or was_trashed:
            self._move(page, parent_id, wanted.position)
        if before.content != wanted.content:
            with self._unless_rejected(page):
                self._merge(page, before, Content(**wanted.content), document, snapshot)
        # What was rejected here gets another hearing once its source says something else.
        is_rejected_rule = page.status == Status.REJECTED and page.kind in steering_kinds()
        is_reworded = is_rejected_rule and before.content != wanted.content
        # An undone import leaves a rule accepted if that import also approved it.
        follows = before.status != wanted.status or was_trashed or is_reworded
        if follows and not self._to.is_staged:
            self._follow_status(page, before, Status(wanted.status))
        is_same = _says(before) == _says(wanted) and page.path == document.path
        page.refresh_from_db()
        if was_trashed:
            return "created"
        return "unchanged" if is_same else "updated"

    def _move(self, page: Artifact, parent_id: str | None, position: int) -> None:
        # Someone may have put the parent under this page here, and their arrangement stands.
        with suppress(InvalidInput):
            move_artifact(
                actor=self.actor, artifact_id=page.pk, parent_id=parent_id, position=position
            )

    def _merge(
        self,
        page: Artifact,
        before: ImportedPage,
        new: Content,
        document: Document,
        snapshot: Snapshot | None,
    ) -> None:
        base, here = Content(**before.content), page.content
        # A kind or description chosen here is better than one that a reader derived.
        if here.kind != base.kind:
            new = replace(new, kind=base.kind)
        if here.description != base.description:
            new = replace(new, description=base.description)
        try:
            merged = merge_content(base=base, ours=new, theirs=here)
        except MergeConflict:
            propose(
                actor=self.actor,
                artifact_id=page.pk,
                base_version=page.version,
                changes=new.changes_from(base),
                reason=_CONFLICT,
            )
            self.report.conflicts.append(PageNote(page.pk, page.title))
            return
        since = [
            version
            for version in document.history
            if before.date and version.stamp.date and version.stamp.date > before.date
        ]
        edit_artifact(
            actor=self.actor,
            artifact_id=page.pk,
            base_version=page.version,
            changes=merged.as_dict(),
            summary="Changed at the source",
            snapshot=snapshot,
            stamp=document.stamp,
            # Between two versions that hold an edit made here, they would seem to undo it.
            past=since if here.body == base.body else (),
        )

    def _follow_status(self, page: Artifact, before: ImportedPage, status: Status) -> None:
        if before.status == Status.RETIRED and page.approved_id:
            # It left its source and came back, and was in force throughout.
            return
        try:
            set_status(actor=self.actor, artifact_id=page.pk, status=status)
        except NotAllowed:
            if status != Status.ACCEPTED:
                self._propose_status(page, status, f"Its source now says that it is {status}.")

    def _propose_status(self, page: Artifact, status: Status, reason: str) -> None:
        operations = Proposal.Operation
        operation = operations.SUPERSEDE if status == Status.SUPERSEDED else operations.RETIRE
        with self._unless_rejected(page):
            propose(
                actor=self.actor,
                artifact_id=page.pk,
                base_version=page.version,
                operation=operation,
                reason=reason,
            )

    @contextmanager
    def _unless_rejected(self, page: Artifact) -> Iterator[None]:
        try:
            yield
        except AlreadyRejected:
            self.report.rejected_before.append(PageNote(page.pk, page.title))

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
