"""Pages that their source no longer has, or no longer shows to everyone."""

from django.db import transaction

from ingest.models import ImportedPage
from ingest.pipeline.destination import Destination
from ingest.pipeline.report import PageNote
from ingest.pipeline.updating import propose_status
from kb.actions.approval import set_status
from kb.actions.imported import set_left_source
from kb.actions.tree import trash_artifact
from kb.contracts.definitions import steering_kinds
from kb.errors import NotAllowed
from kb.models import Status
from kb.models.artifacts import LIVE


@transaction.atomic
def note_removal(to: Destination, record: ImportedPage) -> None:
    """The page stays, flagged. A rule or decision that has gone should stop steering."""
    page = record.artifact
    if page.trashed_at or page.is_folder:
        return
    if page.left_source or not record.is_removed:
        to.report.removed_at_source.append(PageNote(page.pk, page.title))
    if record.is_removed:
        return
    set_left_source(actor=to.actor, artifact_id=page.pk, has_left=True)
    is_live = page.status in LIVE
    if page.kind in steering_kinds() and is_live and record.status != Status.RETIRED:
        if page.approved_id:
            propose_status(to, page, Status.RETIRED, "It is no longer in its source.")
        else:
            set_status(actor=to.actor, artifact_id=page.pk, status=Status.RETIRED)
        record.status = Status.RETIRED
    _record_removal(to, record)


@transaction.atomic
def withdraw(to: Destination, record: ImportedPage) -> None:
    """Its source now keeps it from some readers, so it leaves the open space."""
    if record.artifact.trashed_at:
        return
    try:
        trash_artifact(actor=to.actor, artifact_id=record.artifact_id)
    except NotAllowed:
        note_removal(to, record)
    else:
        to.report.restricted.withdrawn += 1
        _record_removal(to, record)


def _record_removal(to: Destination, record: ImportedPage) -> None:
    assert to.actor.changeset
    record.pk, record.changeset, record.is_removed = None, to.actor.changeset, True
    record.save()
