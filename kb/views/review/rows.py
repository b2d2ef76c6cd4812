"""Items as rows that can be ticked."""

from collections.abc import Iterable
from dataclasses import dataclass

from kb.access import Actor
from kb.actions.proposals import needs_someone_else_to_accept
from kb.models import Artifact, Proposal, Role, Space
from kb.review.outcomes import Outcome
from kb.review.queue import Item
from kb.review.writers import needs_someone_else
from kb.views.review.tokens import token_for


@dataclass(frozen=True)
class Row:
    item: Item
    # Empty for an import, which is decided on its own screen.
    token: str
    may_decide: bool
    # The reviewer had a hand in it, so may reject it but not approve it.
    is_own: bool


def rows_of(actor: Actor, space: Space, items: Iterable[Item]) -> list[Row]:
    rows = []
    for item in items:
        what = "proposal" if item.route == "proposal" else "page"
        token = "" if item.members else token_for(what, item.id, item.versions)
        may_decide = actor.has_role(space.pk, item.role)
        is_checked = space.needs_second_person and may_decide and item.role == Role.MAINTAINER
        is_own = bool(token) and is_checked and _is_own(actor, space, item)
        rows.append(Row(item, token, may_decide, is_own))
    return rows


def _is_own(actor: Actor, space: Space, item: Item) -> bool:
    if item.route == "proposal":
        proposal = Proposal.objects.select_related("artifact__space").get(pk=item.id)
        return needs_someone_else_to_accept(actor, Outcome(proposal, proposal.artifact))
    page: Artifact = space.artifacts.select_related("approved").get(pk=item.id)
    return needs_someone_else(actor, page, item.versions[0])
