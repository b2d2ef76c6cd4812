"""Which rows are in the queue. Those that one import brought count as one item."""

from django.db.models import Case, F, Q, QuerySet, When

from kb.access import Actor
from kb.models import Artifact, Proposal, Space, Status, Via
from kb.models.artifacts import UNSETTLED

# A person's edit of an imported rule that is in force is theirs, and not the import's.
_PAGE_GROUP = Case(When(Q(approved=None) | Q(head__via=Via.IMPORT), then=F("source_id")))
_PROPOSAL_GROUP = Case(When(via=Via.IMPORT, then=F("artifact__source_id")))


def waiting_pages(actor: Actor, space: Space) -> QuerySet[Artifact]:
    """Candidates, unapproved rules and saved edits. `group` is the source that brought each."""
    # What its own source calls a draft or pending was not offered to the team.
    undecided = Q(origin=Via.IMPORT, status=Status.CANDIDATE) & ~Q(
        kind__in=["instruction", "cue", "lesson"]
    )
    pages = Artifact.objects.visible_to(actor).filter(UNSETTLED, space=space)
    return pages.exclude(undecided | _never_reviewed("")).annotate(group=_PAGE_GROUP)


def open_proposals(actor: Actor, space: Space) -> QuerySet[Proposal]:
    proposals = Proposal.objects.visible_to(actor).filter(
        space=space, state=Proposal.State.OPEN, artifact__trashed_at=None
    )
    in_queue = proposals.exclude(
        Q(operation=Proposal.Operation.NEW) | _never_reviewed("artifact__")
    )
    return in_queue.annotate(group=_PROPOSAL_GROUP)


def count_waiting(actor: Actor, space: Space) -> int:
    key = Case(When(group=None, then=F("pk")), default=F("group"))
    pages = waiting_pages(actor, space).values(key=key)
    return pages.union(open_proposals(actor, space).values(key=key)).count()


def _never_reviewed(page: str) -> Q:
    generated = {f"{page}kind": "entity", f"{page}origin": Via.DREAM}
    return Q(**{f"{page}kind": "workshop"}) | Q(**generated)
