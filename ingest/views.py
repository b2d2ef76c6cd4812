from django.db import transaction
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from ingest.forms import FirstImportForm, ImportForm
from ingest.models import ImportRun
from ingest.sample_space import load_sample_space
from kb.access import Actor, get_space, get_visible
from kb.actions.approval import awaiting_approval
from kb.actions.spaces import create_space
from kb.errors import InvalidInput
from kb.models import Source
from kb.provenance import pages_resting_on
from kb.views.base import is_htmx, paged, render_in_space, screen
from kb.views.jobs import job_progress

_RECENT_RUNS = 15


@screen
def import_into_new_space(request: HttpRequest, actor: Actor) -> HttpResponse:
    is_post = request.method == "POST"
    form = FirstImportForm(request.POST, request.FILES) if is_post else FirstImportForm()
    if form.is_valid():
        try:
            with transaction.atomic():
                space = create_space(actor=actor, name=form.cleaned_data["name"])
                return redirect(form.request_import(actor, space))
        except InvalidInput as error:
            form.add_error(None, str(error))
    return render(request, "ingest/first_import.html", {"form": form})


@screen
@require_POST
def load_sample(request: HttpRequest, actor: Actor) -> HttpResponse:
    return redirect(load_sample_space(actor))


@screen
def sources(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            return redirect(form.request_import(actor, space))
        except InvalidInput as error:
            form.add_error(None, str(error))
    runs = ImportRun.objects.filter(space=space).select_related("job__changeset")
    context = {
        "form": form,
        "sources": space.sources.annotate(
            file_count=Count("snapshots", Q(snapshots__is_current=True)),
            changed_at=Max("snapshots__created_at"),
        ).order_by("name"),
        "runs": runs.order_by("-created_at")[:_RECENT_RUNS],
    }
    return render_in_space(request, actor, space, "ingest/sources.html", context, section="sources")


@screen
@require_GET
def source(request: HttpRequest, actor: Actor, source_id: str) -> HttpResponse:
    found = get_visible(Source.objects.visible_to(actor), "source", pk=source_id)
    snapshots = found.snapshots.filter(is_current=True).defer("text").order_by("path")
    context = {
        "source": found,
        "rows": paged(request, snapshots, 200),
        "resting": pages_resting_on(actor, found),
        "runs": found.runs.select_related("job__changeset").order_by("-created_at")[:_RECENT_RUNS],
        "waiting": awaiting_approval(actor, found.space).filter(source=found).count(),
    }
    return render_in_space(
        request, actor, found.space, "ingest/source.html", context, section="sources"
    )


@screen
@require_GET
def import_run(request: HttpRequest, actor: Actor, run_id: str) -> HttpResponse:
    run = get_visible(
        ImportRun.objects.visible_to(actor).select_related("job"), "import", pk=run_id
    )
    if is_htmx(request):
        return job_progress(request, run.job)
    waiting = awaiting_approval(actor, run.space).filter(source=run.source)
    context = {"run": run, "job": run.job, "waiting": waiting.count() if run.source else 0}
    return render_in_space(request, actor, run.space, "ingest/run.html", context, section="sources")
