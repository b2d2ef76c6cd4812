"""The comment forms. They work as plain forms; discussion.js sends them and asks for JSON."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from kb.access import Actor, get_artifact, require_role
from kb.actions import comments
from kb.discussion.members import members_matching
from kb.errors import InvalidInput, LorewellError, NotAllowed, NotFound
from kb.markup.plain import escape_markdown
from kb.models import Role
from kb.views.base import screen, whole_number
from kb.views.discussion.showing import show_draft
from kb.views.requests import wants_json

MOST_SUGGESTIONS = 8


@screen
@require_POST
def post(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    try:
        comment = comments.post_comment(
            actor=actor,
            artifact_id=page_id,
            body=request.POST.get("body", ""),
            reply_to=request.POST.get("reply_to"),
            submission=_submission(request),
        )
    except LorewellError as error:
        return _unsaved(request, error)
    return _saved(request, comment.get_absolute_url())


@screen
@require_POST
def edit(request: HttpRequest, actor: Actor, comment_id: str) -> HttpResponse:
    try:
        comment = comments.edit_comment(
            actor=actor,
            comment_id=comment_id,
            base_version=whole_number(request.POST.get("version"), "version"),
            body=request.POST.get("body", ""),
        )
    except LorewellError as error:
        return _unsaved(request, error)
    return _saved(request, comment.get_absolute_url())


@screen
@require_POST
def delete(request: HttpRequest, actor: Actor, comment_id: str) -> HttpResponse:
    artifact = comments.delete_comment(actor=actor, comment_id=comment_id)
    return redirect(f"{artifact.get_absolute_url()}#discussion")


@screen
@require_POST
def resolve(request: HttpRequest, actor: Actor, comment_id: str) -> HttpResponse:
    is_resolved = request.POST.get("resolved") == "yes"
    thread = comments.set_resolved(actor=actor, comment_id=comment_id, is_resolved=is_resolved)
    # A link to the comment itself would unfold the thread again.
    return redirect(f"{thread.artifact.get_absolute_url()}#thread-{thread.pk}")


@screen
@require_POST
def preview(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    try:
        artifact = get_artifact(actor, page_id)
        require_role(actor, artifact.space_id, Role.CONTRIBUTOR, "comment")
        comment_id = request.POST.get("editing", "")
        editing = artifact.comments.filter(pk=comment_id).first() if comment_id.isalnum() else None
        html = show_draft(actor, artifact, request.POST.get("body", ""), editing)
    except LorewellError as error:
        return _unsaved(request, error)
    return JsonResponse({"html": html})


@screen
@require_GET
def mentionable(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    artifact = get_artifact(actor, page_id)
    require_role(actor, artifact.space_id, Role.CONTRIBUTOR, "comment")
    members = members_matching(artifact.space_id, request.GET.get("q", "")[:200])
    suggestions = [
        {
            "name": member.name,
            "detail": member.email if member.shares_name else "",
            "markdown": "@" + escape_markdown(member.handle),
        }
        for member in members[:MOST_SUGGESTIONS]
    ]
    return JsonResponse({"members": suggestions})


def _submission(request: HttpRequest) -> UUID | None:
    if not (written := request.POST.get("submission")):
        return None
    try:
        return UUID(written)
    except ValueError:
        raise InvalidInput("The form is damaged. Reload the page and send it again.") from None


def _saved(request: HttpRequest, url: str) -> HttpResponse:
    return JsonResponse({"url": url}) if wants_json(request) else redirect(url)


def _unsaved(request: HttpRequest, error: LorewellError) -> HttpResponse:
    """The text comes back with the reason, even where its page has gone."""
    status = 404 if isinstance(error, NotFound) else 403 if isinstance(error, NotAllowed) else 400
    if wants_json(request):
        return JsonResponse({"error": str(error)}, status=status)
    context = {"error": error, "typed": request.POST, "may_retry": status == 400}
    return render(request, "discussion/unsaved.html", context, status=status)
