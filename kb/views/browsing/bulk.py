from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from kb.access import Actor, get_space
from kb.actions.approval import set_status
from kb.actions.bulk import BulkResult, PageAction, apply_to_each, set_tag
from kb.actions.ownership import set_owner
from kb.actions.tree import move_artifact, trash_artifact
from kb.errors import InvalidInput
from kb.models import Space, Status
from kb.views.base import screen, whole_number
from kb.views.browsing.listings import people_of

_MOST_REFUSALS_SHOWN = 3


@screen
@require_POST
def change_many(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    try:
        action = _chosen_action(request.POST, space)
        ids = request.POST.getlist("pages")
        _announce(request, apply_to_each(actor=actor, space=space, artifact_ids=ids, action=action))
    except InvalidInput as error:
        messages.warning(request, str(error))
    return redirect(reverse("pages", args=[space.slug], query=request.GET))


def _chosen_action(form: QueryDict, space: Space) -> PageAction:
    match chosen := form.get("action"):
        case "tag" | "untag":
            tag, is_wanted = form.get("tag", ""), chosen == "tag"
            return lambda actor, pk: set_tag(
                actor=actor, artifact_id=pk, tag=tag, is_wanted=is_wanted
            )
        case "status" if form.get("status") in Status.values:
            status = Status(str(form["status"]))
            return lambda actor, pk: set_status(actor=actor, artifact_id=pk, status=status)
        case "owner":
            user = people_of(space).filter(pk=whole_number(form.get("owner"), "owner")).first()
            return lambda actor, pk: set_owner(actor=actor, artifact_id=pk, user=user)
        case "move":
            parent_id = form.get("target") or None
            return lambda actor, pk: move_artifact(actor=actor, artifact_id=pk, parent_id=parent_id)
        case "trash":
            return lambda actor, pk: trash_artifact(actor=actor, artifact_id=pk)
    raise InvalidInput("Choose what to do with the ticked pages.")


def _announce(request: HttpRequest, result: BulkResult) -> None:
    if result.changeset.changes.exists():
        link = result.changeset.get_absolute_url()
        text = format_html(
            'Pages changed: {}. <a href="{}">See or undo</a>', len(result.done), link
        )
        messages.success(request, text)
    elif result.done:
        messages.success(request, f"Done. Pages: {len(result.done)}.")
    for page, reason in result.refused[:_MOST_REFUSALS_SHOWN]:
        messages.warning(request, f"“{page.title[:80]}” was left as it is. {reason}")
    if more := len(result.refused[_MOST_REFUSALS_SHOWN:]):
        messages.warning(request, f"Other pages left as they are: {more}.")
