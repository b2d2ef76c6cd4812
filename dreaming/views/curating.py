"""Renaming, merging and splitting one entity."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dreaming.entities.curating import merge_entities, rename_entity, separable_names, split_entity
from dreaming.entities.names import MAX_NAME_LENGTH
from dreaming.entities.ownership import standing_of
from dreaming.models import Ruling
from kb.access import Actor, get_artifact, require_role
from kb.errors import InvalidInput, NotFound
from kb.models import Artifact, Role, Status, Via
from kb.review.combining import is_generated_entity
from kb.views.base import render_in_space, screen


@screen
def curate(request: HttpRequest, actor: Actor, entity_id: str) -> HttpResponse:
    page = get_artifact(actor, entity_id)
    if not is_generated_entity(page):
        raise NotFound("There is no such entity page.")
    require_role(actor, page.space_id, Role.EDITOR, "rename, merge or split an entity")
    error = ""
    if request.method == "POST":
        try:
            return redirect(_apply(request, actor, page))
        except InvalidInput as refusal:
            error = str(refusal)
    entities = Artifact.objects.visible_to(actor).filter(space=page.space, kind="entity")
    others = entities.filter(origin=Via.DREAM, status=Status.ACCEPTED).exclude(pk=page.pk)
    context = {
        "entity": page,
        "error": error,
        "title": request.POST.get("title", page.title),
        "longest_name": MAX_NAME_LENGTH,
        "others": sorted(others.values("pk", "title"), key=lambda row: row["title"].casefold()),
        "separable": separable_names(page),
        "standing": standing_of(page),
        "pin": Ruling.objects.filter(artifact=page, kind=Ruling.Kind.PIN).first(),
    }
    template, status = "dreaming/curate.html", 400 if error else 200
    return render_in_space(
        request, actor, page.space, template, context, section="entities", status=status
    )


def _apply(request: HttpRequest, actor: Actor, page: Artifact) -> Artifact:
    if "title" in request.POST:
        changed = rename_entity(actor=actor, page_id=page.pk, title=request.POST["title"])
        done = "Renamed. Dreams will keep this title."
    elif request.POST.get("into"):
        changed = merge_entities(actor=actor, page_id=page.pk, into_id=request.POST["into"])
        done = f"“{page.title}” is merged into this page. A dream will bring its facts here."
    elif "split" in request.POST:
        changed = split_entity(actor=actor, page_id=page.pk, name=request.POST["split"])
        done = f"“{request.POST['split']}” is now another thing. A dream will take its facts away."
    else:
        raise InvalidInput("Give a title, an entity to merge into, or a name to split off.")
    messages.success(request, done)
    return changed
