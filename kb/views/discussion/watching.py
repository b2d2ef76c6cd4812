from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST

from kb.access import Actor
from kb.actions.notifications import mark_version_seen
from kb.actions.watching import set_watching
from kb.models import Watch
from kb.views.base import paged, screen, whole_number
from kb.views.discussion.inbox import back_to, render_inbox


@screen
@require_POST
def watch(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    is_watching = request.POST.get("watch") == "yes"
    artifact = set_watching(actor=actor, artifact_id=page_id, is_watching=is_watching)
    if is_watching:
        messages.success(request, "Edits and comments on this page will reach your inbox.")
    else:
        messages.success(request, "You have stopped watching. Mentions still reach your inbox.")
    return back_to("watching", request) if request.POST.get("from_list") else redirect(artifact)


@screen
@require_POST
def seen(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    version = whole_number(request.POST.get("version"), "version")
    mark_version_seen(actor=actor, artifact_id=page_id, version=version)
    return HttpResponse(status=204)


@screen
@require_GET
def watched_pages(request: HttpRequest, actor: Actor) -> HttpResponse:
    watches = (
        Watch.objects.visible_to(actor)
        .filter(is_watching=True)
        .select_related("artifact__space")
        .defer("artifact__body", "artifact__fields")
        .order_by("-artifact__updated_at", "pk")
    )
    context = {"rows": paged(request, watches), "tab": "watching"}
    return render_inbox(request, actor, "discussion/watching.html", context)
