"""One dream's report, and undoing the dream."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_http_methods

from dreaming.reports.reading import Report, group_named, report_of
from dreaming.reports.undoing import obstacle_to_undoing, preview_undo
from kb.access import Actor
from kb.actions.changesets import undo_changeset
from kb.errors import InvalidInput
from kb.texts import counted
from kb.views.base import paged, render_in_space, screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx

_SHOWN_OF_EACH = 8
_ENTRIES_PER_PAGE = 25


@screen
@require_GET
def report(request: HttpRequest, actor: Actor, dream_id: str) -> HttpResponse:
    found = report_of(actor, dream_id)
    if is_htmx(request):
        return job_progress(request, found.job)
    if name := request.GET.get("group"):
        group = group_named(name)
        rows = paged(request, found.rows(group), _ENTRIES_PER_PAGE)
        entries = [group.entry(actor, row) for row in rows]
        return _render(request, found, "report_group", group=group, rows=rows, entries=entries)
    sections = [
        (one, [one.group.entry(actor, row) for row in found.rows(one.group)[:_SHOWN_OF_EACH]])
        for one in found.found
    ]
    may_undo = not obstacle_to_undoing(found)
    return _render(request, found, "report", sections=sections, may_undo=may_undo)


@screen
@require_http_methods(["GET", "POST"])
def undo(request: HttpRequest, actor: Actor, dream_id: str) -> HttpResponse:
    found = report_of(actor, dream_id)
    if request.method == "GET":
        return _render(request, found, "undo", preview=preview_undo(found))
    if found.job.changeset_id is None:
        raise InvalidInput(obstacle_to_undoing(found))
    kept = undo_changeset(actor=actor, changeset_id=found.job.changeset_id).kept
    note = f" Later edits were kept on {counted(len(kept), 'page')}." if kept else ""
    messages.success(request, f"Undone.{note}")
    return redirect("dream", dream_id)


def _render(request: HttpRequest, found: Report, template: str, **context: object) -> HttpResponse:
    context |= {"report": found, "job": found.job}
    return render_in_space(
        request,
        found.actor,
        found.job.in_space,
        f"dreaming/{template}.html",
        context,
        section="dreams",
    )
