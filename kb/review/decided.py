"""Past decisions. Each is a change set, so it can be read and undone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from kb.access import Actor
from kb.models import Change, ChangeSet, Proposal, Rejection, Space


@dataclass(frozen=True)
class Decision:
    changeset: ChangeSet
    # Of the pages that it concerned.
    titles: list[str]
    reason: str
    # The proposal, where it decided just one; else its changes.
    url: str

    @property
    def verb(self) -> str:
        return "Accepted" if self.changeset.kind == ChangeSet.Kind.APPROVAL else "Rejected"


def decisions_in(actor: Actor, space: Space) -> QuerySet[ChangeSet]:
    kinds = [ChangeSet.Kind.APPROVAL, ChangeSet.Kind.REJECTION]
    changesets = ChangeSet.objects.visible_to(actor).filter(space=space, kind__in=kinds)
    return changesets.select_related("author").order_by("-created_at")


def summarise(changesets: Sequence[ChangeSet]) -> list[Decision]:
    titles: dict[str, dict[str, str]] = defaultdict(dict)
    proposals: dict[str, list[str]] = defaultdict(list)
    decided = Proposal.objects.filter(decided_in__in=changesets).order_by("decided_at")
    for changeset_id, pk, page_id, title in decided.values_list(
        "decided_in", "pk", "artifact", "artifact__title"
    ):
        titles[changeset_id][page_id] = title
        proposals[changeset_id].append(pk)
    changes = Change.objects.filter(changeset__in=changesets).order_by("pk")
    for changeset_id, page_id, title in changes.values_list(
        "changeset", "artifact", "artifact__title"
    ):
        titles[changeset_id][page_id] = title
    rejections = Rejection.objects.filter(changeset__in=changesets)
    reasons = dict(rejections.values_list("changeset", "reason").distinct())
    return [
        Decision(
            changeset,
            list(titles[changeset.pk].values()),
            reasons.get(changeset.pk, ""),
            _address(changeset, proposals[changeset.pk], len(titles[changeset.pk])),
        )
        for changeset in changesets
    ]


def _address(changeset: ChangeSet, proposal_ids: list[str], pages: int) -> str:
    if len(proposal_ids) == pages == 1:
        return Proposal(pk=proposal_ids[0]).get_absolute_url()
    return changeset.get_absolute_url()
