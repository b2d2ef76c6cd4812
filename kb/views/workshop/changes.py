"""The small changes that are made from an item's page or its card."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from kb.access import Actor
from kb.actions import workshop, workshop_alternatives
from kb.actions.ownership import set_owner
from kb.actions.workshop_expiry import extend_item
from kb.errors import InvalidInput
from kb.models import Artifact, User
from kb.views.base import screen, whole_number
from kb.views.workshop.board import FILTERS
from kb.workshop.items import Item, parse_date
from kb.workshop.listing import get_item

Change = Callable[[Actor, Item, QueryDict], str | None]


def item_change(change: Change) -> Callable[..., HttpResponseBase]:
    """Goes back to where the form was, with what `change` returns or why it was refused."""

    @wraps(change)
    def respond(request: HttpRequest, actor: Actor, item_id: str) -> HttpResponse:
        item = get_item(actor, item_id)
        try:
            if done := change(actor, item, request.POST):
                messages.success(request, done)
        except InvalidInput as error:
            messages.error(request, str(error))
        return redirect(_where_from(request, item.page))

    return screen(require_POST(respond))


@item_change
def state(actor: Actor, item: Item, form: QueryDict) -> None:
    workshop.set_state(actor=actor, artifact_id=item.page.pk, state=form.get("state", ""))
    if item.is_closed and item.needs_reviving:
        extend_item(actor=actor, artifact_id=item.page.pk)


@item_change
def owner(actor: Actor, item: Item, form: QueryDict) -> str:
    user = None
    if form.get("owner"):
        user = User.objects.filter(pk=whole_number(form.get("owner"), "owner")).first()
        if user is None:
            raise InvalidInput("The owner must be a member of this space.")
    set_owner(actor=actor, artifact_id=item.page.pk, user=user)
    return f"{user.name if user else 'Nobody'} owns this item now."


@item_change
def expiry(actor: Actor, item: Item, form: QueryDict) -> str:
    until = parse_date(form.get("until", ""))
    if "until" in form and until is None:
        raise InvalidInput("Write the day it expires like 2026-03-12.")
    expires = Item(extend_item(actor=actor, artifact_id=item.page.pk, until=until)).expires
    return f"“{item.page.title}” stays in search until {expires.day} {expires:%B %Y}."


@item_change
def dependencies(actor: Actor, item: Item, form: QueryDict) -> None:
    if "remove" in form:
        workshop.remove_dependency(
            actor=actor, artifact_id=item.page.pk, key=form.get("remove", "")
        )
    else:
        workshop.add_dependency(
            actor=actor, artifact_id=item.page.pk, needed_id=form.get("add", "")
        )


@item_change
def alternatives(actor: Actor, item: Item, form: QueryDict) -> None:
    page_id, text = item.page.pk, form.get("text", "")
    match form.get("do"):
        case "add":
            workshop_alternatives.add_alternative(actor=actor, artifact_id=page_id, text=text)
        case "choose":
            workshop_alternatives.choose_alternative(actor=actor, artifact_id=page_id, text=text)
        case "reopen":
            workshop_alternatives.reopen_alternative(actor=actor, artifact_id=page_id, text=text)
        case "rule-out":
            workshop_alternatives.rule_out_alternative(
                actor=actor, artifact_id=page_id, text=text, reason=form.get("reason", "")
            )
        case _:
            raise InvalidInput("An alternative can be added, chosen, ruled out or reopened.")


def _where_from(request: HttpRequest, page: Artifact) -> str:
    """The overview's forms carry its view and filters in their address."""
    if "view" not in request.GET:
        return page.get_absolute_url()
    filters = {name: request.GET[name] for name in (*FILTERS, "page") if request.GET.get(name)}
    return f"{reverse('workshop', args=[page.space.slug])}?{urlencode(filters)}"
