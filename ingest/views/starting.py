"""Where an import begins."""

from django.db import transaction
from django.db.models import Count, Max, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ingest.forms import FirstImportForm, ImportForm
from ingest.models import ImportRun
from ingest.sample_space import load_sample_space
from ingest.views.standing import recent_runs, undone_among
from kb.access import Actor, get_space
from kb.actions.spaces import create_space
from kb.errors import InvalidInput
from kb.models import Source, Transcript
from kb.views.base import paged, render_in_space, screen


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
    own = Transcript.objects.filter(source=OuterRef("pk")).values("source")
    counted = (
        Source.objects.visible_to(actor)
        .filter(space=space)
        .annotate(
            transcript_count=Subquery(own.annotate(n=Count("pk")).values("n")),
            file_count=Count("snapshots", Q(snapshots__is_current=True)),
            changed_at=Max("snapshots__created_at"),
        )
    )
    rows = paged(request, counted.select_related("sync").order_by("name", "pk"))
    shown = space.sources.filter(pk__in=[source.pk for source in rows])
    context = {
        "form": form,
        "sources": rows,
        "undone": set(undone_among(shown).values_list("pk", flat=True)),
        "runs": recent_runs(ImportRun.objects.visible_to(actor).filter(space=space)),
    }
    return render_in_space(request, actor, space, "ingest/sources.html", context, section="sources")
