from typing import Any

from django.http import HttpRequest, HttpResponse

from kb.access import Actor
from kb.models import Space
from kb.views.base import render_in_space


def render_settings(
    request: HttpRequest,
    actor: Actor,
    space: Space,
    template: str,
    tab: str,
    context: dict[str, Any],
) -> HttpResponse:
    return render_in_space(
        request, actor, space, template, {"tab": tab, **context}, section="settings"
    )
