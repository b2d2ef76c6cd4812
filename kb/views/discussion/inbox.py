"""One inbox across all spaces. `?space=` only chooses the frame around it."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.views.decorators.http import require_GET, require_POST

from kb.access import Actor, get_space
from kb.actions.notifications import mark_all_read, mark_read
from kb.errors import InvalidInput
from kb.markup.plain import plain_text
from kb.models import Notification
from kb.moments import in_utc
from kb.views.base import paged, render_in_space, screen
from kb.views.discussion.thread import count_unread

_FILTERS: dict[str, dict[str, object]] = {
    "unread": {"is_read": False},
    "mentions": {"kind": Notification.Kind.MENTIONED},
}
_LONGEST_EXCERPT = 240


@screen
@require_GET
def inbox(request: HttpRequest, actor: Actor) -> HttpResponse:
    now = timezone.now()
    tab = request.GET.get("show", "")
    entries = (
        Notification.objects.visible_to(actor)
        .filter(**_FILTERS.get(tab, {}))
        .select_related("author", "comment", "artifact__space")
        .defer("artifact__body", "artifact__fields")
        .order_by("is_read", "-happened_at", "pk")
    )
    rows = paged(request, entries)
    context = {
        "rows": rows,
        "entries": [(entry, _excerpt(entry)) for entry in rows],
        "tab": tab if tab in _FILTERS else "all",
        "now": now.isoformat(),
    }
    return render_inbox(request, actor, "discussion/inbox.html", context)


@screen
@require_POST
def open_entry(request: HttpRequest, actor: Actor, notification_id: str) -> HttpResponse:
    entry = mark_read(actor=actor, notification_id=notification_id)
    return back_to("inbox", request) if request.POST.get("stay") else redirect(entry.destination)


@screen
@require_POST
def read_all(request: HttpRequest, actor: Actor) -> HttpResponse:
    mark_all_read(actor=actor, until=_moment(request.POST.get("until")))
    return back_to("inbox", request)


def render_inbox(
    request: HttpRequest, actor: Actor, template: str, context: dict[str, Any]
) -> HttpResponse:
    context = context | {"unread": count_unread(actor)}
    if slug := request.GET.get("space"):
        context["frame"] = "space.html"
        space = get_space(actor, slug)
        return render_in_space(request, actor, space, template, context, section="inbox")
    return render(request, template, context | {"frame": "solo.html"})


def back_to(route: str, request: HttpRequest) -> HttpResponse:
    """The list that a form was on, with the same frame, filter and page."""
    kept = {name: request.GET[name] for name in ("space", "show", "page") if name in request.GET}
    return redirect(f"{reverse(route)}?{urlencode(kept)}" if kept else reverse(route))


def _excerpt(entry: Notification) -> str:
    if entry.comment is None:
        return ""
    return Truncator(" ".join(plain_text(entry.comment.body).split())).chars(_LONGEST_EXCERPT)


def _moment(written: str | None) -> datetime:
    if not written:
        return timezone.now()
    try:
        return in_utc(datetime.fromisoformat(written))
    except ValueError:
        raise InvalidInput("The form is damaged. Reload your inbox and try again.") from None
