"""The whole queue, and what has been decided."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.actions.changesets import role_to_undo
from kb.models import ChangeSet, Role
from kb.review.decided import decisions_in, summarise
from kb.review.queue import queue_of
from kb.views.base import paged, screen
from kb.views.review.frame import render_review
from kb.views.review.rows import rows_of


@screen
@require_GET
def waiting(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    if not (queue := queue_of(actor, space)):
        return render_review(request, actor, space, "empty.html", {})
    items = paged(request, queue)
    rows = rows_of(actor, space, items)
    tickable = [row for row in rows if row.token and row.may_decide]
    context = {
        "items": items,
        "rows": rows,
        "may_reject": bool(tickable),
        "may_accept": any(not row.is_own for row in tickable),
    }
    return render_review(request, actor, space, "list.html", context)


@screen
@require_GET
def decided(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    changesets = paged(request, decisions_in(actor, space), 25)
    decisions = [(one, _may_undo(actor, one.changeset)) for one in summarise(list(changesets))]
    context = {"changesets": changesets, "decisions": decisions}
    return render_review(request, actor, space, "decided.html", context)


def _may_undo(actor: Actor, changeset: ChangeSet) -> bool:
    role = actor.role_in(changeset.space_id) or Role.READER
    if changeset.undone_by_id or role < Role.EDITOR:
        return False
    return role == Role.MAINTAINER or role >= role_to_undo(changeset)
