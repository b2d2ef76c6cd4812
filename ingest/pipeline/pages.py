"""Bringing each page into step with its document, one transaction to a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from django.db import transaction

from ingest.models import ImportedPage
from ingest.pipeline.history import Earlier, content_of
from ingest.pipeline.layout import Placed
from ingest.pipeline.report import PageNote, Report
from kb.access import Actor
from kb.actions.approval import set_status, was_rejected
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.imported import set_source_path
from kb.actions.proposals import propose
from kb.actions.rejections import AlreadyRejected
from kb.actions.tree import move_artifact, next_position, restore_from_trash
from kb.actions.writing import lock_artifact
from kb.content import Content, checked, merge_content
from kb.contracts.definitions import steering_kinds
from kb.errors import NotAllowed
from kb.merging import MergeConflict
from kb.models import Artifact, Proposal, Snapshot, Source, Status

Outcome = Literal["created", "updated", "unchanged"]
# Gaps between siblings let a later import add a page without moving the others.
_POSITION_GAP = 100


@dataclass
class PageWriter:
    actor: Actor
    source: Source
    history: dict[str, Earlier]
    report: Report
    # By document key, for the pages that are not in the trash.
    page_ids: dict[str, str] = field(default_factory=dict)
    _last_positions: dict[str, int] = field(default_factory=dict)

    def write(self, placed: Placed, snapshot: Snapshot | None) -> Outcome:
        document = placed.document
        earlier = self.history.get(document.key)
        content = checked(content_of(document))
        wanted = ImportedPage(
            source=self.source,
            key=document.key,
            changeset=self.actor.changeset,
            content=content.as_dict(),
            status=document.status,
            parent_key=placed.parent_key,
            position=self._position(placed, earlier),
        )
        if earlier and not earlier.is_undone:
            record = earlier.record
            # Someone put it in the trash, and an import does not overrule them.
            if record.artifact.trashed_at:
                return "unchanged"
            self.page_ids[document.key] = record.artifact_id
            if _facts(record) == _facts(wanted):
                # An attempt that was killed may have written it under this same change set.
                return self._outcome_so_far(record)
        with transaction.atomic():
            if earlier:
                outcome = self._update(earlier, wanted, document.path, snapshot)
            else:
                outcome = self._create(wanted, document.path, snapshot)
            wanted.save()
        if outcome != "unchanged":
            self._note_if_rejected(wanted.artifact)
        self.page_ids[document.key] = wanted.artifact_id
        return outcome

    @transaction.atomic
    def note_removal(self, earlier: Earlier) -> None:
        """The page stays. A rule or decision that has left its source should stop steering."""
        record, page = earlier.record, earlier.record.artifact
        if earlier.is_undone or page.trashed_at or page.is_folder:
            return
        self.report.removed_at_source.append(PageNote(page.pk, page.title))
        is_live = page.status in (Status.ACCEPTED, Status.CANDIDATE)
        if page.kind in steering_kinds() and is_live and record.status != Status.RETIRED:
            if page.approved_id:
                self._propose_status(page, Status.RETIRED, "It is no longer in its source.")
            else:
                set_status(actor=self.actor, artifact_id=page.pk, status=Status.RETIRED)
            assert self.actor.changeset
            record.pk, record.changeset, record.status = None, self.actor.changeset, Status.RETIRED
            record.save()

    def _create(self, wanted: ImportedPage, path: str, snapshot: Snapshot | None) -> Outcome:
        wanted.artifact = create_artifact(
            actor=self.actor,
            space=self.source.space,
            content=Content(**wanted.content),
            status=Status(wanted.status),
            parent_id=self.page_ids.get(wanted.parent_key),
            position=wanted.position,
            source=self.source,
            path=path,
            snapshot=snapshot,
        )
        return "created"

    def _update(
        self, earlier: Earlier, wanted: ImportedPage, path: str, snapshot: Snapshot | None
    ) -> Outcome:
        actor, before = self.actor, earlier.record
        wanted.artifact = page = lock_artifact(actor, before.artifact_id, with_trash=True)
        was_trashed = page.trashed_at is not None
        if was_trashed:
            restore_from_trash(actor=actor, artifact_id=page.pk)
        if page.path != path:
            set_source_path(actor=actor, artifact_id=page.pk, path=path)
        is_moved = (before.parent_key, before.position) != (wanted.parent_key, wanted.position)
        if is_moved or was_trashed:
            parent_id = self.page_ids.get(wanted.parent_key)
            move_artifact(
                actor=actor, artifact_id=page.pk, parent_id=parent_id, position=wanted.position
            )
        if before.content != wanted.content:
            with self._unless_rejected(page):
                self._merge(page, earlier.content, Content(**wanted.content), snapshot)
        # What was rejected here gets another hearing once its source says something else.
        is_rejected_rule = page.status == Status.REJECTED and page.kind in steering_kinds()
        is_reworded = is_rejected_rule and before.content != wanted.content
        # An undone import leaves a rule accepted if that import also approved it.
        if before.status != wanted.status or was_trashed or is_reworded:
            self._follow_status(page, before, Status(wanted.status))
        page.refresh_from_db()
        if was_trashed:
            return "created"
        is_same = (before.content, before.status) == (wanted.content, wanted.status)
        return "unchanged" if is_same and page.path == path else "updated"

    def _merge(
        self, page: Artifact, base: Content, new: Content, snapshot: Snapshot | None
    ) -> None:
        try:
            merged = merge_content(base=base, ours=new, theirs=page.content)
        except MergeConflict:
            propose(
                actor=self.actor,
                artifact_id=page.pk,
                base_version=page.version,
                changes=new.changes_from(base),
                reason="The source changed where the page had also been edited here.",
            )
            self.report.conflicts.append(PageNote(page.pk, page.title))
            return
        edit_artifact(
            actor=self.actor,
            artifact_id=page.pk,
            base_version=page.version,
            changes=merged.as_dict(),
            summary="Changed at the source",
            snapshot=snapshot,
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

    def _position(self, placed: Placed, earlier: Earlier | None) -> int:
        """The position it had, if that is still in order."""
        siblings = placed.parent_key
        stays = earlier is not None and earlier.record.parent_key == siblings
        if not siblings and not stays:
            return next_position(self.source.space_id, None)
        last = self._last_positions.get(siblings, -_POSITION_GAP)
        if earlier and stays and earlier.record.position > last:
            position = earlier.record.position
        else:
            position = last + (1 if self.history else _POSITION_GAP)
        self._last_positions[siblings] = position
        return position

    def _outcome_so_far(self, record: ImportedPage) -> Outcome:
        if record.changeset != self.actor.changeset:
            return "unchanged"
        return "created" if record.artifact.version == 1 else "updated"


def _facts(record: ImportedPage) -> tuple[object, ...]:
    return record.key, record.content, record.status, record.parent_key, record.position
