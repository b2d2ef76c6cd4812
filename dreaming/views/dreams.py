from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from dreaming.jobs import request_dream
from dreaming.reports.reading import dreams_for, reports_of
from kb.access import Actor, get_space
from kb.models import Job
from kb.views.base import paged, render_in_space, screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx


@screen
def dreams(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    if request.method == "POST":
        request_dream(actor=actor, space=space)
        return redirect("dreams", space.slug)
    jobs = dreams_for(actor).filter(space=space)
    under_way = jobs.filter(finished_at=None).order_by("created_at").first()
    if is_htmx(request):
        return job_progress(request, under_way)
    finished = jobs.exclude(finished_at=None).order_by("-finished_at", "pk")
    if is_sifted := request.GET.get("show") == "eventful":
        finished = finished.filter(Q(changeset__isnull=False) | Q(state=Job.State.FAILED))
    rows = paged(request, finished)
    context = {
        "job": under_way,
        "rows": rows,
        "reports": reports_of(actor, list(rows)),
        "is_sifted": is_sifted,
    }
    return render_in_space(request, actor, space, "dreaming/dreams.html", context, section="dreams")
