"""What the review screens share: an item's place in the queue, and the decision just made."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse

from kb.access import Actor
from kb.models import Space
from kb.review.decided import decisions_in, summarise
from kb.review.queue import Item
from kb.views.base import render_in_space

_MOST_AHEAD = 5


@dataclass(frozen=True)
class Place:
    item: Item
    number: int
    count: int
    # The queue is a ring, so that what was left for later comes round again.
    ahead: list[Item]
    previous: Item | None


def place_of(queue: list[Item], item_id: str) -> Place | None:
    for index, item in enumerate(queue):
        if item.id == item_id:
            others = queue[index + 1 :] + queue[:index]
            previous = others[-1] if others else None
            return Place(item, index + 1, len(queue), others[:_MOST_AHEAD], previous)
    return None


def render_review(
    request: HttpRequest,
    actor: Actor,
    space: Space,
    template: str,
    context: dict[str, Any],
    *,
    status: int = 200,
) -> HttpResponse:
    if (changeset_id := request.GET.get("decided", "")).isalnum():
        own = decisions_in(actor, space).filter(pk=changeset_id, author=actor.user, undone_by=None)
        context = context | {"just_decided": next(iter(summarise(list(own))), None)}
    return render_in_space(
        request, actor, space, f"review/{template}", context, section="review", status=status
    )
