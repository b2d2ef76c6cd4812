"""What an item waits for, what waits for it, and what came of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from kb.access import Actor
from kb.models import Artifact, Link
from kb.workshop.dependencies import DEPENDS_ON
from kb.workshop.items import KIND, Item

GROUNDS = "grounds"


@dataclass(frozen=True)
class Neighbour:
    # None for a link that leads nowhere yet.
    page: Artifact | None
    link: Link

    @property
    def item(self) -> Item | None:
        return Item(self.page) if self.page and self.page.kind == KIND else None

    @property
    def is_unfinished(self) -> bool:
        return self.item is not None and not self.item.is_closed

    @property
    def is_in_text(self) -> bool:
        return bool(self.link.sentence)


@dataclass(frozen=True)
class Neighbours:
    needs: list[Neighbour] = field(default_factory=list)
    needed_by: list[Neighbour] = field(default_factory=list)
    results: list[Artifact] = field(default_factory=list)

    @property
    def blockers(self) -> list[Neighbour]:
        return [neighbour for neighbour in self.needs if neighbour.is_unfinished]

    @property
    def blocked(self) -> list[Neighbour]:
        return [neighbour for neighbour in self.needed_by if neighbour.is_unfinished]


def neighbours_of(actor: Actor, pages: Sequence[Artifact]) -> dict[str, Neighbours]:
    """By page id, in one query."""
    outgoing = Q(
        revision__in=[page.head_id for page in pages],
        relation__in=[DEPENDS_ON, GROUNDS],
        inverse=False,
    )
    incoming = Q(target__in=[page.pk for page in pages], relation=DEPENDS_ON)
    links = (
        Link.objects.visible_to(actor)
        .current()
        .filter(outgoing | incoming, attachment=None, snapshot=None)
        .select_related("artifact", "target")
        .defer("artifact__body", "target__body")
        .order_by("pk")
    )
    found: dict[str, Neighbours] = defaultdict(Neighbours)
    for link in links:
        target = link.destination if isinstance(link.destination, Artifact) else None
        if link.relation == DEPENDS_ON:
            found[link.artifact_id].needs.append(Neighbour(target, link))
            if target:
                found[target.pk].needed_by.append(Neighbour(link.artifact, link))
        elif target and target.kind != KIND:
            found[link.artifact_id].results.append(target)
    return {page.pk: found[page.pk] for page in pages}
