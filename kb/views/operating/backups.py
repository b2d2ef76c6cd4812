"""Making, downloading and deleting backups."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from kb.access import Actor, require_site_admin
from kb.actions.backups import delete_backups, download_backup, request_backup
from kb.backup.kept import kept_backups, site_bucket
from kb.models import Job
from kb.views.base import screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx
from kb.views.streaming import StreamedFile


@screen
@never_cache
def backups(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "manage backups")
    if request.method == "POST":
        if "delete" not in request.POST:
            request_backup(actor=actor)
        elif delete_backups(actor=actor, names=[request.POST["delete"]]):
            messages.success(request, "The backup is deleted.")
        return redirect("backups")
    jobs = Job.objects.filter(kind="backup").order_by("created_at")
    running = jobs.filter(finished_at=None).first()
    if is_htmx(request):
        return job_progress(request, running)
    context = {
        "job": running,
        "last": jobs.exclude(finished_at=None).last(),
        "backups": kept_backups(),
        "place": "in the file store" if site_bucket() else "on this server",
        "holds_key": settings.LOREWELL_KEY_IS_GENERATED,
    }
    return render(request, "operating/backups.html", context)


@screen
@require_GET
@never_cache
def download(request: HttpRequest, actor: Actor) -> StreamedFile:
    name = request.GET.get("name", "")
    return StreamedFile(download_backup(actor=actor, name=name), as_attachment=True, filename=name)
