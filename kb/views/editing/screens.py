from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from kb.access import Actor, get_artifact, get_space, require_role
from kb.actions.artifacts import EditConflict
from kb.actions.permissions import may_edit
from kb.actions.uploads import LARGEST_UPLOAD
from kb.contracts.definitions import contracts_of
from kb.errors import InvalidInput, NotAllowed
from kb.models import Role
from kb.views.base import render_in_space, screen
from kb.views.cues.trying import tried
from kb.views.editing.answers import refusal, refuses_in_json
from kb.views.editing.conflicts import Conflict, conflict_between
from kb.views.editing.drafts import Draft, draft_of, new_draft
from kb.views.editing.from_steps import opening_from_step
from kb.views.editing.saving import Saved, check_draft, save_edit, save_new
from kb.views.requests import wants_json


@screen
@refuses_in_json
def new_page(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    require_role(actor, space.pk, Role.CONTRIBUTOR, "add pages")
    if _is_saving(request):
        return _save(request, actor, new_draft(request, space))
    if "kind" in request.GET or request.method == "POST":
        step = request.GET.get("step")
        opening = opening_from_step(actor, space, step) if step else ""
        return _editor(request, actor, new_draft(request, space, opening))
    contracts = [c for c in contracts_of(space.pk).values() if c.layer != "entities"]
    return render_in_space(request, actor, space, "editing/kinds.html", {"contracts": contracts})


@screen
@refuses_in_json
def edit_page(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    page = get_artifact(actor, page_id)
    require_role(actor, page.space_id, Role.CONTRIBUTOR, "change pages")
    respond = _save if _is_saving(request) else _editor
    return respond(request, actor, draft_of(request, page))


def _is_saving(request: HttpRequest) -> bool:
    """Without JavaScript, trying a cue sends the whole form too."""
    return request.method == "POST" and "try" not in request.POST


def _save(request: HttpRequest, actor: Actor, draft: Draft) -> HttpResponse:
    try:
        check_draft(request, draft)
        saved = save_edit(actor, draft) if draft.page else save_new(request, actor, draft)
    except EditConflict as conflict:
        return _conflict(request, actor, conflict_between(draft, conflict.current))
    except (InvalidInput, NotAllowed) as error:
        if wants_json(request):
            return refusal(error)
        status = refusal(error).status_code
        return _editor(request, actor, draft, problem=str(error), status=status)
    if not isinstance(saved, Saved):
        # Whatever was typed after the answer was lost becomes an edit of the first version.
        return _save(request, actor, draft_of(request, saved, base_version=1))
    messages.success(request, saved.message)
    if wants_json(request):
        return JsonResponse({"url": saved.page.get_absolute_url(), "version": saved.page.version})
    return redirect(saved.page)


def _conflict(request: HttpRequest, actor: Actor, conflict: Conflict) -> HttpResponse:
    draft = conflict.draft
    if not wants_json(request):
        return _editor(request, actor, draft, conflict=conflict, status=409)
    answer = {
        "values": draft.form.values() | {"base_version": str(draft.base_version)},
        "conflict": render_to_string("editing/_conflict.html", {"conflict": conflict}),
    }
    return JsonResponse(answer, status=409)


def _editor(
    request: HttpRequest,
    actor: Actor,
    draft: Draft,
    *,
    problem: str = "",
    conflict: Conflict | None = None,
    status: int = 200,
) -> HttpResponse:
    page, form = draft.page, draft.form
    context = {
        "form": form,
        "base_version": draft.base_version,
        "problem": problem,
        "conflict": conflict,
        "proposes": page
        and not may_edit(actor, page, form.contracts.get(page.kind, form.contract)),
        "tried": tried(request, draft),
        "largest_upload": LARGEST_UPLOAD,
    }
    return render_in_space(
        request, actor, draft.space, "editing/edit.html", context, page=page, status=status
    )
