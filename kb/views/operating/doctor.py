from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from kb.access import Actor, require_site_admin
from kb.actions.checkups import request_checkup
from kb.doctor.jobs import DOCTOR_KINDS
from kb.models import Job
from kb.views.base import screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx


@screen
@never_cache
def doctor(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "check the site")
    if request.method == "POST":
        request_checkup(actor=actor, kind=request.POST.get("kind", "doctor"))
        return redirect("doctor")
    jobs = Job.objects.filter(kind__in=DOCTOR_KINDS).order_by("created_at")
    running = jobs.filter(finished_at=None).first()
    if is_htmx(request):
        return job_progress(request, running)
    context = {"job": running, "last": jobs.exclude(finished_at=None).last()}
    return render(request, "operating/doctor.html", context)
