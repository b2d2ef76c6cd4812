"""What the language model has been asked and what it cost, for site admins."""

from datetime import timedelta

from django.db.models import Count, Q, Sum
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kb.access import Actor, require_site_admin
from kb.gateway.endpoint import configured_endpoint
from kb.gateway.failures import ModelFailure, Outcome
from kb.gateway.ledger import DREAMS_SHARE, current_outage, spent_today, start_of_day
from kb.models.gateway import ModelCall
from kb.views.base import paged, screen

DAYS_SHOWN = 14
_UNSENT = (Outcome.CACHED, Outcome.OVER_BUDGET)


@screen
@require_safe
def ledger(request: HttpRequest, actor: Actor) -> HttpResponse:
    require_site_admin(actor, "see the language model’s ledger")
    recent = ModelCall.objects.filter(started_at__gte=start_of_day() - timedelta(DAYS_SHOWN - 1))
    days = recent.values(day=TruncDate("started_at")).annotate(
        sent=Count("pk", filter=~Q(outcome__in=_UNSENT)),
        failed=Count("pk", filter=~Q(outcome__in=[*_UNSENT, Outcome.DONE, Outcome.PENDING])),
        cached=Count("pk", filter=Q(outcome=Outcome.CACHED)),
        spent=Sum("tokens"),
        passed=Sum("kept"),
        lost=Sum("dropped"),
    )
    outage = current_outage()
    calls = ModelCall.objects.select_related("space", "user").order_by("-started_at")
    context = {
        "endpoint": configured_endpoint(),
        "outage": outage and ModelFailure(outage),
        "spent": spent_today(),
        "dreams_percent": round(DREAMS_SHARE * 100),
        "days": days.order_by("-day"),
        "rows": paged(request, calls),
    }
    return render(request, "asking/ledger.html", context)
