from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from kb.access import Actor, require_site_admin
from kb.actions.retention import request_purge
from kb.errors import InvalidInput
from kb.jobs.schedules import NIGHTLY_HOUR_UTC
from kb.models import Job, LegalHold, RetentionPolicy
from kb.retention.classes import CLASSES
from kb.retention.preview import every_scope, preview_day
from kb.retention.purging import RETENTION_JOB
from kb.retention.selection import today
from kb.views.base import screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx
from kb.workshop.items import parse_date

_PURGES_SHOWN = 10


@screen
@require_GET
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "see the retention policies")
    purges = (
        Job.objects.filter(kind=RETENTION_JOB.name).select_related("space").order_by("-created_at")
    )
    running = purges.filter(finished_at=None).last()
    if is_htmx(request):
        return job_progress(request, running)
    stored = RetentionPolicy.objects.filter(Q(is_lifted=False) | Q(starts_on__gt=today()))
    policies = list(
        stored.select_related("space", "person").order_by("space__name", "person__name")
    )
    classes = []
    for kind in sorted(CLASSES.values(), key=lambda kind: (bool(kind.fixed_days), kind.label)):
        own = [policy for policy in policies if policy.applies_to == kind.name]
        default = next((one for one in own if not (one.space or one.person)), None)
        classes.append((kind, default, [one for one in own if one != default]))
    context = {
        "classes": classes,
        "today": today(),
        "hour": NIGHTLY_HOUR_UTC,
        "holds": LegalHold.objects.active().count(),
        "job": running,
        "purges": [
            (job, [(k.label, job.result[k.name]) for k in CLASSES.values() if k.name in job.result])
            for job in purges.exclude(finished_at=None)[:_PURGES_SHOWN]
        ],
    }
    return render(request, "retention/overview.html", context)


@screen
@require_http_methods(["GET", "POST"])
def due(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "see what is due to be purged")
    if request.method == "POST":
        has_started = bool(request_purge(actor=actor))
        messages.success(request, "The purge has started." if has_started else "Nothing is due.")
        return redirect("retention")
    day = parse_date(request.GET["on"]) if request.GET.get("on") else today()
    if day is None:
        raise InvalidInput("Write the day like 2026-03-12.")
    day = max(day, today())
    previews = [one for one in preview_day(day, every_scope()) if one.total or one.held]
    context = {
        "day": day,
        "today": today(),
        "previews": previews,
        "total": sum(preview.total for preview in previews),
    }
    return render(request, "retention/due.html", context)
