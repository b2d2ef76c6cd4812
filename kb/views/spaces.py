from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.actions.spaces import LONGEST_NAME, create_space
from kb.caching import until_reshaped
from kb.errors import InvalidInput
from kb.models import Artifact, Source, Space, Status, Via
from kb.views.base import render_in_space, screen

_RECENT_PAGES = 12


class SpaceForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="A team or a project.")
    description = forms.CharField(required=False)


@screen
@require_GET
def home(request: HttpRequest, actor: Actor) -> HttpResponse:
    spaces = list(Space.objects.visible_to(actor))
    if len(spaces) == 1:
        return redirect(spaces[0])
    return render(request, "spaces/list.html", {"spaces": spaces})


@screen
def new_space(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = SpaceForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(create_space(actor=actor, **form.cleaned_data))
        except InvalidInput as error:
            form.add_error("name", str(error))
    return render(request, "spaces/new.html", {"form": form})


@screen
@require_GET
def space_home(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    pages = Artifact.objects.visible_to(actor).filter(space=space).without_folders()
    live = pages.exclude(status__in=[Status.REJECTED, Status.RETIRED, Status.STAGED])
    written = live.exclude(origin=Via.DREAM).select_related("head__author")
    kinds = live.values("kind").annotate(count=Count("*")).order_by("-count", "kind")
    context = {
        "kinds": until_reshaped(space, ("kinds", actor.audience_in(space)), lambda: list(kinds)),
        "recent": written.defer("body", "head__body").order_by("-updated_at")[:_RECENT_PAGES],
        "entities": live.filter(kind="entity").only("title").order_by("-updated_at")[:24],
        "sources": Source.objects.visible_to(actor).filter(space=space).order_by("-created_at")[:8],
    }
    return render_in_space(request, actor, space, "spaces/home.html", context, section="home")
