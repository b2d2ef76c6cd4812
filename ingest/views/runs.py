"""One import: its preview, its progress and its outcome."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_GET, require_POST

from ingest.models import ImportRun
from ingest.pipeline.staging import is_in_library
from ingest.reporting.wording import commonest, grouped_by_reason
from ingest.runs import steering
from ingest.views.standing import may_undo, standing_of
from kb.access import Actor
from kb.markup.render import Surroundings, render
from kb.models import Role
from kb.views.base import render_in_space, screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx


@screen
@require_GET
def import_run(request: HttpRequest, actor: Actor, run_id: str) -> HttpResponse:
    run = steering.get_run(actor, run_id)
    if is_htmx(request):
        return job_progress(request, run.job)
    # What is previewed has not been brought into the space yet, and may never be.
    if run.state == "previewed" and actor.has_role(run.space_id, Role.EDITOR):
        template, context = "ingest/preview.html", _preview(run)
    else:
        template, context = "ingest/run.html", _outcome(actor, run)
    context |= {"run": run, "job": run.job}
    return render_in_space(request, actor, run.space, template, context, section="sources")


@screen
@require_POST
def start(request: HttpRequest, actor: Actor, run_id: str) -> HttpResponse:
    staged = request.POST.get("destination") == "workshop"
    return redirect(steering.start_import(actor=actor, run_id=run_id, staged=staged))


@screen
@require_POST
def cancel(request: HttpRequest, actor: Actor, run_id: str) -> HttpResponse:
    return redirect(steering.cancel_import(actor=actor, run_id=run_id))


@screen
@require_POST
def resume(request: HttpRequest, actor: Actor, run_id: str) -> HttpResponse:
    staged = False if request.POST.get("destination") == "library" else None
    return redirect(steering.resume_import(actor=actor, run_id=run_id, staged=staged))


@screen
@require_POST
def undo(request: HttpRequest, actor: Actor, run_id: str) -> HttpResponse:
    undone = steering.undo_import(actor=actor, run_id=run_id)
    if kept := [page for page in undone.kept if page.source_id]:
        messages.warning(request, f"Pages that were edited since keep those edits: {len(kept):,}.")
    return redirect("import-run", run_id)


def _preview(run: ImportRun) -> dict[str, Any]:
    samples = [
        sample | {"html": mark_safe(render(sample["body"], Surroundings()).html)}
        for sample in run.preview["samples"]
    ]
    labels = run.preview["unconverted"]
    earlier = run.space.sources.filter(pk=run.preview.get("updates")).first()
    return {
        "updates": earlier if earlier and is_in_library(earlier) else None,
        "preview": run.preview,
        "samples": samples,
        "skipped": grouped_by_reason(run.preview["skipped"]),
        "unconverted": [(label, labels[label]) for label in commonest(labels)],
    }


def _outcome(actor: Actor, run: ImportRun) -> dict[str, Any]:
    changeset, report = run.job.changeset, run.report
    has_changes = bool(changeset and (report.get("has_changed") or changeset.changes.exists()))
    private_slug = report.get("restricted", {}).get("space")
    return {
        "report": report,
        "skipped": grouped_by_reason(report.get("skipped", [])),
        "source": run.source,
        "standing": standing_of(actor, run.source) if run.source and report else None,
        "private_space": next((one for one in actor.spaces if one.slug == private_slug), None),
        "has_changes": has_changes,
        "may_undo": has_changes and may_undo(actor, run),
    }
