"""The workshop's overview: a board by state, and lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.models import Artifact
from kb.models.artifacts import ArtifactQuerySet
from kb.views.base import paged, render_in_space, screen
from kb.workshop import listing
from kb.workshop.items import OPEN_STATES, TYPES, Item
from kb.workshop.neighbours import Neighbours, neighbours_of

CARDS_PER_COLUMN = 40
FILTERS = ("view", "type", "owner", "state")
_LISTS = {"list": listing.IS_UNDER_WAY, "closed": listing.IS_CLOSED, "expired": listing.IS_EXPIRED}


@dataclass(frozen=True)
class Card:
    item: Item
    neighbours: Neighbours


@dataclass(frozen=True)
class Column:
    state: str
    cards: list[Card]
    count: int
    # The states on either side.
    before: str
    after: str


@screen
@require_GET
def overview(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    view = request.GET.get("view") if request.GET.get("view") in _LISTS else "board"
    wanted = _wanted(request, with_state=view == "list")
    items = listing.items_of(actor, space.pk).filter(wanted).select_related("owner")
    by_state = {state: listing.IS_UNDER_WAY & listing.has_state(state) for state in OPEN_STATES}
    groups = _LISTS | by_state
    counts = items.aggregate(**{name: Count("pk", filter=rule) for name, rule in groups.items()})
    context: dict[str, Any] = {
        "view": view,
        "counts": counts,
        "is_filtered": bool(wanted),
        "types": TYPES,
        "states": OPEN_STATES,
        "owners": listing.possible_owners(actor, space.pk),
    }
    if view in _LISTS:
        found = items.filter(_LISTS[view])
        order = listing.soonest_to_expire(found) if view == "list" else _latest(found)
        rows = paged(request, order)
        context |= {"rows": rows, "cards": _cards(actor, list(rows))}
    else:
        context["columns"] = _columns(actor, items, by_state, counts)
    return render_in_space(
        request, actor, space, "workshop/overview.html", context, section="workshop"
    )


def _wanted(request: HttpRequest, *, with_state: bool) -> Q:
    """A value that names nothing filters nothing."""
    item_type, owner, state = (request.GET.get(name, "") for name in ("type", "owner", "state"))
    wanted = Q()
    if item_type in TYPES:
        wanted &= listing.has_type(item_type)
    if with_state and state in OPEN_STATES:
        wanted &= listing.has_state(state)
    if owner == "nobody":
        wanted &= Q(owner=None)
    elif owner.isdecimal() and len(owner) < 10:
        wanted &= Q(owner=int(owner))
    return wanted


def _columns(
    actor: Actor, items: ArtifactQuerySet, by_state: dict[str, Q], counts: dict[str, int]
) -> list[Column]:
    pages = [
        page
        for rule in by_state.values()
        for page in _latest(items.filter(rule))[:CARDS_PER_COLUMN]
    ]
    cards = _cards(actor, pages)
    sides = ["", *OPEN_STATES, ""]
    return [
        Column(state, [c for c in cards if c.item.state == state], counts[state], before, after)
        for before, state, after in zip(sides, OPEN_STATES, sides[2:], strict=False)
    ]


def _cards(actor: Actor, pages: Sequence[Artifact]) -> list[Card]:
    neighbours = neighbours_of(actor, pages)
    return [Card(Item(page), neighbours[page.pk]) for page in pages]


def _latest(items: ArtifactQuerySet) -> ArtifactQuerySet:
    return items.order_by("-updated_at", "pk")
