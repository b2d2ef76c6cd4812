"""The pages of a space that entity pages may quote."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from dreaming.entities.sources import SourcePage
from kb.access import Actor
from kb.contracts.definitions import contracts_of
from kb.models import Artifact, Revision, Space, Status, Via


def source_pages(actor: Actor, space: Space) -> list[SourcePage]:
    return [
        SourcePage(
            id=page.pk,
            title=page.title,
            body=page.body,
            aliases=tuple(page.aliases),
            kind=page.kind,
            superseded=page.status == Status.SUPERSEDED,
            origin=f"{page.source_id}/{page.path}" if page.source_id and page.path else "",
        )
        for page in _quotable(actor, space).defer("fields", "names").iterator()
    ]


def _quotable(actor: Actor, space: Space) -> QuerySet[Artifact]:
    contracts = contracts_of(space.pk).values()
    # The store takes an agent's words as evidence only while their page is accepted.
    agent_wrote = Exists(Revision.objects.filter(artifact=OuterRef("pk"), via=Via.AGENT))
    return (
        Artifact.objects.visible_to(actor)
        .without_folders()
        .filter(
            Q(status=Status.ACCEPTED) | (Q(status=Status.SUPERSEDED) & ~agent_wrote),
            space=space,
            origin__in=[Via.PERSON, Via.IMPORT],
            kind__in=[contract.kind for contract in contracts if contract.layer == "library"],
        )
    )
