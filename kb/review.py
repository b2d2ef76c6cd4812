"""What waits for a person in a space."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from kb.access import Actor
from kb.actions.approval import awaiting_approval
from kb.models import Artifact, Proposal, Source, Space, Status, Via


@dataclass(frozen=True)
class WaitingImport:
    source: Source
    count: int


def waiting_imports(actor: Actor, space: Space) -> list[WaitingImport]:
    imported = awaiting_approval(actor, space).exclude(source=None)
    counts = dict(imported.values_list("source").annotate(Count("pk")))
    sources = space.sources.filter(pk__in=counts).order_by("created_at")
    return [WaitingImport(source, counts[source.pk]) for source in sources]


def waiting_pages(actor: Actor, space: Space) -> QuerySet[Artifact]:
    pages = Artifact.objects.visible_to(actor).filter(space=space)
    candidates = pages.filter(status=Status.CANDIDATE).exclude(origin=Via.IMPORT)
    return (candidates | awaiting_approval(actor, space).filter(source=None)).order_by("created_at")


def open_proposals(actor: Actor, space: Space) -> QuerySet[Proposal]:
    proposals = Proposal.objects.visible_to(actor).filter(space=space, artifact__trashed_at=None)
    return proposals.filter(state=Proposal.State.OPEN).order_by("created_at")


def count_waiting(actor: Actor, space: Space) -> int:
    imports = awaiting_approval(actor, space).exclude(source=None).values("source").distinct()
    return (
        imports.count() + waiting_pages(actor, space).count() + open_proposals(actor, space).count()
    )
