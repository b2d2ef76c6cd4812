"""What waits for a person in a source, as both its own screen and an import's show it."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from ingest.models import ImportRun
from ingest.reporting.publishing import report_page_of
from ingest.reporting.suggestions import count_waiting
from ingest.runs.reconnecting import staging_item_of
from ingest.runs.steering import newest_first
from kb.access import Actor
from kb.actions.approval import awaiting_approval
from kb.actions.changesets import role_to_undo
from kb.models import Artifact, Proposal, Source, Via
from kb.models.proposals import SUGGESTED
from kb.review.waiting import open_proposals

_RECENT_RUNS = 15


@dataclass(frozen=True)
class Standing:
    report_page: Artifact | None
    staging_item: Artifact | None
    unapproved: int
    suggestions: int
    conflicts: int
    removed: int


def standing_of(actor: Actor, source: Source) -> Standing:
    edits = open_proposals(actor, source.space).filter(
        artifact__source=source, via=Via.IMPORT, operation=Proposal.Operation.EDIT
    )
    return Standing(
        report_page=report_page_of(actor, source),
        staging_item=staging_item_of(source),
        unapproved=awaiting_approval(actor, source.space).filter(source=source).count(),
        suggestions=count_waiting(source),
        conflicts=edits.exclude(reason__startswith=SUGGESTED).count(),
        removed=removed_pages(actor, source).count(),
    )


def removed_pages(actor: Actor, source: Source) -> QuerySet[Artifact]:
    return Artifact.objects.visible_to(actor).filter(source=source, left_source=True)


def may_undo(actor: Actor, run: ImportRun) -> bool:
    changeset = run.job.changeset
    if changeset is None or not run.job.is_over or run.state == "undone":
        return False
    return actor.has_role(run.space_id, role_to_undo(changeset))


def undone_among(sources: QuerySet[Source]) -> QuerySet[Source]:
    """Their snapshots stay, as something may cite them, but no import of them stands."""
    runs = ImportRun.objects.filter(source=OuterRef("pk"), task=ImportRun.Task.IMPORT)
    undone = Q(job__changeset__undone_by__isnull=False)
    idle = Q(report__contains={"has_changed": False})
    return sources.filter(Exists(runs.filter(undone)), ~Exists(runs.exclude(undone | idle)))


def recent_runs(runs: QuerySet[ImportRun]) -> QuerySet[ImportRun]:
    return newest_first(runs)[:_RECENT_RUNS]
