from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from kb.access import Actor, require_site_admin
from kb.actions.scrub_rules import request_rescan
from kb.errors import InvalidInput
from kb.models import RescanFinding, User
from kb.redaction.requests import request_redaction
from kb.scrubbing.rescanning import last_rescan, locate
from kb.views.base import ROWS_PER_PAGE, paged, screen
from kb.views.jobs import job_progress
from kb.views.requests import is_htmx


@screen
@require_http_methods(["GET", "POST"])
def rescan(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "rescan the site")
    if request.method == "POST":
        request_rescan(actor=actor)
        return redirect("rescan")
    job = last_rescan()
    if is_htmx(request):
        return job_progress(request, job)
    findings = RescanFinding.objects.filter(job=job).order_by("rule", "-places", "pk")
    counts = dict(findings.order_by("rule").values_list("rule").annotate(count=Count("pk")))
    chosen = request.GET.get("rule") if request.GET.get("rule") in counts else None
    rows = paged(request, findings.filter(rule=chosen) if chosen else findings)
    located = locate(rows)
    # Redacting one of these would also take it from the account, which could then not sign in.
    accounts = User.objects.filter(email__in=[one.value.lower() for one in located])
    context = {
        "job": job,
        "counts": counts,
        "chosen": chosen,
        "rows": rows,
        "located": located,
        "gone": len(rows) - len(located),
        "sign_ins": set(accounts.values_list("email", flat=True)),
    }
    return render(request, "scrubbing/rescan.html", context)


@screen
@require_POST
def redact_findings(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "redact")
    ids = [pk for pk in request.POST.getlist("finding") if pk.isalnum()][:ROWS_PER_PAGE]
    if not (values := [one.value for one in locate(RescanFinding.objects.filter(pk__in=ids))]):
        raise InvalidInput("Tick at least one value that is still there.")
    return redirect(request_redaction(actor=actor, literals=values))
