"""Following a changed document in a page that people may have edited, moved or judged."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from ingest.documents import Document
from ingest.models import ImportedPage
from ingest.pipeline.destination import Destination
from ingest.pipeline.report import PageNote
from kb.actions.approval import set_status
from kb.actions.artifacts import edit_artifact
from kb.actions.imported import set_left_source, set_source_path, stage_again
from kb.actions.proposals import propose
from kb.actions.rejections import AlreadyRejected
from kb.actions.tree import move_artifact, restore_from_trash
from kb.actions.writing import lock_artifact
from kb.content import Content, merge_content
from kb.contracts.definitions import steering_kinds
from kb.errors import InvalidInput, NotAllowed
from kb.merging import MergeConflict
from kb.models import Artifact, Proposal, Snapshot, Status

_CONFLICT = "The source changed where the page had also been edited here."


def update_page(
    to: Destination,
    before: ImportedPage,
    wanted: ImportedPage,
    document: Document,
    parent_id: str | None,
    snapshot: Snapshot | None,
) -> bool:
    """Sets `wanted.artifact`, and says whether the page came back from the trash."""
    actor = to.actor
    wanted.artifact = page = lock_artifact(actor, before.artifact_id, with_trash=True)
    was_trashed = page.trashed_at is not None
    if was_trashed and to.is_staged:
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
        _move(to, page, parent_id, wanted.position)
    if before.content != wanted.content:
        with _unless_rejected(to, page):
            _merge(to, page, before, Content(**wanted.content), document, snapshot)
    # What was rejected here gets another hearing once its source says something else.
    is_rejected_rule = page.status == Status.REJECTED and page.kind in steering_kinds()
    is_reworded = is_rejected_rule and before.content != wanted.content
    # An undone import leaves a rule accepted if that import also approved it.
    follows = before.status != wanted.status or was_trashed or is_reworded
    if follows and not to.is_staged:
        _follow_status(to, page, before, Status(wanted.status))
    page.refresh_from_db()
    return was_trashed


def _move(to: Destination, page: Artifact, parent_id: str | None, position: int) -> None:
    # Someone may have put the parent under this page here, and their arrangement stands.
    with suppress(InvalidInput):
        move_artifact(actor=to.actor, artifact_id=page.pk, parent_id=parent_id, position=position)


def _merge(
    to: Destination,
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
            actor=to.actor,
            artifact_id=page.pk,
            base_version=page.version,
            changes=new.changes_from(base),
            reason=_CONFLICT,
        )
        to.report.conflicts.append(PageNote(page.pk, page.title))
        return
    since = [
        version
        for version in document.history
        if before.date and version.stamp.date and version.stamp.date > before.date
    ]
    edit_artifact(
        actor=to.actor,
        artifact_id=page.pk,
        base_version=page.version,
        changes=merged.as_dict(),
        summary="Changed at the source",
        snapshot=snapshot,
        stamp=document.stamp,
        # Between two versions that hold an edit made here, they would seem to undo it.
        past=since if here.body == base.body else (),
    )


def _follow_status(to: Destination, page: Artifact, before: ImportedPage, status: Status) -> None:
    if before.status == Status.RETIRED and page.approved_id:
        # It left its source and came back, and was in force throughout.
        return
    try:
        set_status(actor=to.actor, artifact_id=page.pk, status=status)
    except NotAllowed:
        if status != Status.ACCEPTED:
            propose_status(to, page, status, f"Its source now says that it is {status}.")


def propose_status(to: Destination, page: Artifact, status: Status, reason: str) -> None:
    operations = Proposal.Operation
    operation = operations.SUPERSEDE if status == Status.SUPERSEDED else operations.RETIRE
    with _unless_rejected(to, page):
        propose(
            actor=to.actor,
            artifact_id=page.pk,
            base_version=page.version,
            operation=operation,
            reason=reason,
        )


@contextmanager
def _unless_rejected(to: Destination, page: Artifact) -> Iterator[None]:
    try:
        yield
    except AlreadyRejected:
        to.report.rejected_before.append(PageNote(page.pk, page.title))
