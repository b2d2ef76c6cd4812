"""What every screen shares: who is asking, how a refusal looks, and the frame of a space."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from kb.access import Actor
from kb.actions.screening import SecretsFound
from kb.errors import InvalidInput, LorewellError, NotAllowed, NotFound, Unavailable
from kb.models import Artifact, Role, Space, User
from kb.views import errors
from kb.views.requests import is_htmx
from kb.views.secret_warning import ask_about, screening_of
from kb.views.sidebar import sidebar_for

P = ParamSpec("P")
ROWS_PER_PAGE = 50


def screen(
    view: Callable[Concatenate[HttpRequest, Actor, P], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Requires a signed-in person, and passes them to the view as its actor."""

    @wraps(view)
    def respond(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
        if not isinstance(request.user, User):
            if is_htmx(request):
                return HttpResponseClientRedirect(reverse("account_login"))
            return redirect_to_login(request.get_full_path())
        try:
            actor = Actor(request.user, screening=screening_of(request))
            return view(request, actor, *args, **kwargs)
        except SecretsFound as question:
            return ask_about(request, question.found)
        except NotFound:
            return errors.not_found(request)
        except Unavailable as error:
            return errors.refused(request, error, 503)
        except LorewellError as error:
            return errors.refused(request, error, 403 if isinstance(error, NotAllowed) else 400)

    return respond


def render_in_space(
    request: HttpRequest,
    actor: Actor,
    space: Space,
    template: str,
    context: dict[str, Any],
    *,
    section: str = "",
    page: Artifact | None = None,
    status: int = 200,
) -> HttpResponse:
    """`section` or `page` is what the sidebar marks as current."""
    role = actor.role_in(space.pk) or 0
    frame = {
        "space": space,
        "section": section,
        "page": page,
        "sidebar": sidebar_for(actor, space, page),
        "is_contributor": role >= Role.CONTRIBUTOR,
        "is_editor": role >= Role.EDITOR,
        "is_maintainer": role >= Role.MAINTAINER,
    }
    return render(request, template, frame | context, status=status)


def paged(request: HttpRequest, rows: Any, per_page: int = ROWS_PER_PAGE) -> Page[Any]:
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


def whole_number(value: str | None, what: str) -> int:
    if value is None or not value.isdecimal() or len(value) > 9:
        raise InvalidInput(f"The {what} must be a whole number.")
    return int(value)
