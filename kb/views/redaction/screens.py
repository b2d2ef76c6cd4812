"""Asking for a redaction, its preview and its receipt."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from kb.access import Actor
from kb.actions.backups import delete_backups
from kb.errors import InvalidInput, NotFound
from kb.models import Redaction
from kb.redaction import requests, showing
from kb.redaction.finder import finder_for
from kb.redaction.ledger import download_ledger
from kb.redaction.places import holds_in_the_way
from kb.views.base import paged, screen
from kb.views.jobs import job_progress
from kb.views.redaction.forms import FORMS, TextForm
from kb.views.requests import is_htmx


@screen
@never_cache
@require_http_methods(["GET", "POST"])
def redactions(request: HttpRequest, actor: Actor) -> HttpResponse:
    rows = paged(request, requests.redactions_for(actor).select_related("requested_by"))
    scope = request.GET.get("scope", "")
    scope = scope if scope in FORMS else Redaction.Scope.TEXT
    form: TextForm = FORMS[scope](request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        try:
            return redirect(requests.request_redaction(actor=actor, **form.request()))
        except InvalidInput as error:
            form.add_error("subject", str(error))
    context = {"rows": rows, "form": form, "scope": scope, "scopes": Redaction.Scope.choices}
    return render(request, "redaction/list.html", context, status=422 if form.is_bound else 200)


@screen
@never_cache
@require_http_methods(["GET", "POST"])
def redaction(request: HttpRequest, actor: Actor, redaction_id: str) -> HttpResponse:
    found = requests.get_redaction(actor, redaction_id)
    if is_htmx(request):
        return job_progress(request, found.job)
    error = ""
    if request.method == "POST":
        try:
            return _act(request, actor, found)
        except InvalidInput as refusal:
            error = str(refusal)
    context = _context(request, found) | {"error": error, "reason": request.POST.get("reason", "")}
    template = "redaction/receipt.html" if found.confirmed_at else "redaction/preview.html"
    return render(request, template, context, status=422 if error else 200)


@screen
@require_GET
def receipt(request: HttpRequest, actor: Actor, redaction_id: str) -> HttpResponse:
    found = requests.get_redaction(actor, redaction_id)
    if not found.finished_at:
        raise NotFound
    return JsonResponse(
        showing.receipt_of(found),
        json_dumps_params={"indent": 2},
        headers={"Content-Disposition": f'attachment; filename="redaction-{found.pk}.json"'},
    )


@screen
@require_GET
def ledger(request: HttpRequest, actor: Actor) -> HttpResponse:
    return HttpResponse(
        download_ledger(actor=actor),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="lorewell-ledger.json"'},
    )


def _act(request: HttpRequest, actor: Actor, found: Redaction) -> HttpResponse:
    match request.POST.get("do"):
        case "confirm":
            requests.confirm_redaction(
                actor=actor,
                redaction_id=found.pk,
                reason=request.POST.get("reason", ""),
                despite_holds="despite_holds" in request.POST,
            )
        case "discard":
            requests.discard_preview(actor=actor, redaction_id=found.pk)
            messages.success(request, "The preview was discarded. Nothing was changed.")
            return redirect("redactions")
        case "again":
            requests.run_again(actor=actor, redaction_id=found.pk)
        case "vacuum":
            requests.request_vacuum(actor=actor, redaction_id=found.pk)
        case "lift":
            requests.lift_redaction(actor=actor, redaction_id=found.pk)
        case "delete-backups":
            delete_backups(actor=actor, names=showing.older_backups(found))
            messages.success(request, "The older backups were deleted. Make a new one now.")
        case _:
            raise InvalidInput("That is not something that a redaction can do.")
    return redirect(found)


def _context(request: HttpRequest, found: Redaction) -> dict[str, Any]:
    context = {
        "redaction": found,
        "subject": showing.subject_name(found),
        "job": found.job if found.job and not found.job.is_over else None,
        "out_of_reach": showing.OUT_OF_REACH,
    }
    if found.state not in ("previewed", "done", "incomplete"):
        return context
    rows, finder = paged(request, showing.places_in_order(found)), finder_for([found])
    return context | {
        "rows": rows,
        "places": showing.show_places(rows, finder, with_text=not found.finished_at),
        "counts": showing.counts_of_places(found),
        "purged": showing.counts_purged(found),
        "holds": holds_in_the_way(found),
        "cautions": showing.cautions(found, finder),
        "backups": showing.older_backups(found),
    }
