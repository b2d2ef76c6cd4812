from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from kb.models import Job


def job_progress(request: HttpRequest, job: Job | None) -> HttpResponse:
    """Answers the progress bar's polling. When the job ends, the whole screen reloads."""
    if job is None or job.is_over:
        return HttpResponseClientRefresh()
    return render(request, "_job_progress.html", {"job": job})
