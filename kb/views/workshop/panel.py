from dataclasses import dataclass, field

from kb.access import Actor
from kb.actions.permissions import may_edit
from kb.actions.workshop_alternatives import LONGEST_ALTERNATIVE, LONGEST_REASON
from kb.contracts.definitions import builtin_contracts
from kb.markup.plain import plain_text
from kb.models import Artifact, Source, Status, User
from kb.workshop.dependencies import cycle_through
from kb.workshop.items import KIND, LIFETIME, OPEN_STATES, Item
from kb.workshop.listing import IS_UNDER_WAY, items_of, possible_owners
from kb.workshop.neighbours import Neighbours, neighbours_of

MOST_OFFERED = 200


@dataclass(frozen=True)
class Panel:
    item: Item
    neighbours: Neighbours
    conclusion: str
    cycle: str
    is_editable: bool
    # The source whose pages wait in it.
    staged_source_id: str = ""
    owners: list[User] = field(default_factory=list)
    # The ids and titles of items that it could depend on.
    offered: list[tuple[str, str]] = field(default_factory=list)

    states = OPEN_STATES
    lifetime = LIFETIME
    longest_alternative = LONGEST_ALTERNATIVE
    longest_reason = LONGEST_REASON

    @property
    def built_in_labels(self) -> list[str]:
        """The panel has its own place for these, and lists any field that the space adds."""
        return [schema["title"] for schema in builtin_contracts()[KIND].fields.values()]


def workshop_panel(actor: Actor, artifact: Artifact) -> Panel:
    """Called for workshop items only; templates/workshop/_panel.html gets it as `workshop`."""
    item, space_id = Item(artifact), artifact.space_id
    neighbours = neighbours_of(actor, [artifact])[artifact.pk]
    is_editable = may_edit(actor, artifact, builtin_contracts()[KIND]) and not item.is_closed
    return Panel(
        item=item,
        neighbours=neighbours,
        conclusion=plain_text(item.conclusion) if item.is_closed else "",
        cycle=cycle_through(artifact) if neighbours.needs and neighbours.needed_by else "",
        is_editable=is_editable,
        staged_source_id=_staged_source_id(item) if item.type == "import" else "",
        owners=possible_owners(actor, space_id, present_id=artifact.owner_id)
        if is_editable
        else [],
        offered=_offered(actor, artifact, neighbours) if is_editable else [],
    )


def _staged_source_id(item: Item) -> str:
    sources = Source.objects.filter(staged_in=item.page)
    # Closing the item by hand does not promote its pages.
    if item.is_closed:
        sources = sources.filter(artifacts__status=Status.STAGED, artifacts__trashed_at=None)
    return sources.values_list("pk", flat=True).first() or ""


def _offered(actor: Actor, artifact: Artifact, neighbours: Neighbours) -> list[tuple[str, str]]:
    taken = [artifact.pk, *(need.page.pk for need in neighbours.needs if need.page)]
    others = items_of(actor, artifact.space_id).filter(IS_UNDER_WAY).exclude(pk__in=taken)
    recent = others.order_by("-updated_at").values_list("pk", "title")[:MOST_OFFERED]
    return sorted(recent, key=lambda row: row[1].casefold())
