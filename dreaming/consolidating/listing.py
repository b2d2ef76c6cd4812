"""The pages that consolidating works on, and those that it finds untidy."""

from django.db.models import Exists, F, OuterRef, QuerySet

from dreaming.models import Chore
from kb.access import Actor
from kb.contracts.definitions import kinds_outside_library
from kb.models import Artifact, Citation, Link, Proposal, Space
from kb.models.artifacts import LIVE, ArtifactQuerySet
from kb.transcripts.privacy import sparing


def live_pages(space: Space) -> ArtifactQuerySet:
    """Without what only some members may see, since a merge or a conflict would show it to all."""
    pages = Artifact.objects.filter(space=space, status__in=LIVE, trashed_at=None).without_folders()
    return pages.exclude(kind__in=kinds_outside_library()).filter(sparing("pk", "artifact"))


def orphans(space: Space) -> ArtifactQuerySet:
    """Notes that no link or citation joins to anything, and that the tree does not explain."""
    written = Link.objects.filter(revision=F("artifact__head"), artifact__in=live_pages(space))
    links = written.exclude(target=None).exclude(target=F("artifact"))
    citations = Citation.objects.filter(
        revision=F("artifact__head"), artifact__in=live_pages(space)
    )
    notes = live_pages(space).filter(kind="note", head__citations=None)
    return notes.filter(
        ~Exists(links.filter(artifact=OuterRef("pk"))),
        ~Exists(links.filter(target=OuterRef("pk"))),
        ~Exists(citations.filter(cited_revision__artifact=OuterRef("pk"))),
        ~Exists(live_pages(space).filter(parent=OuterRef("pk"))),
        ~Exists(live_pages(space).filter(pk=OuterRef("parent"))),
    )


def duplicate_pairs(actor: Actor, space: Space) -> QuerySet[Chore]:
    """Without those that a person has said are not, or has taken back."""
    live = live_pages(space)
    pairs = Chore.objects.visible_to(actor).filter(
        space=space, kind=Chore.Kind.MERGE, page__in=live, other__in=live
    )
    pairs = pairs.exclude(is_done=True, proposal=None)
    pairs = pairs.exclude(proposal__state__in=[Proposal.State.REJECTED, Proposal.State.WITHDRAWN])
    pairs = pairs.select_related("page", "other", "proposal").order_by("-score", "pk")
    return pairs.defer("page__body", "other__body", "proposal__payload")
