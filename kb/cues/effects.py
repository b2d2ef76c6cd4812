"""What came of firings, summed. dreaming.effects reads it from the transcripts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max, Q, QuerySet, Sum

from kb.models import Firing

Effect, Outcome = Firing.Effect, Firing.Outcome

_GIVEN = ~Q(outcome=Outcome.WITHHELD)
_DENIED = Q(outcome__in=Firing.DENIALS)
# The firings behind each count. One that was withheld is in no other.
FIGURES = {
    "given": _GIVEN,
    "withheld": ~_GIVEN,
    **{effect: _GIVEN & Q(effect=effect) for effect in Effect.values},
    "mistake_returned": _GIVEN & Q(mistake_returned=True),
    "denied": _DENIED,
    "overridden": _DENIED & Q(is_overridden=True),
}
_SUMS = {
    **{f"sum_{name}": Count("pk", filter=wanted) for name, wanted in FIGURES.items()},
    **{
        f"sum_{runs}": Count("session", distinct=True, filter=FIGURES[name] & ~Q(session=""))
        for name, runs in [
            ("given", "runs"),
            ("followed", "runs_followed"),
            ("denied", "runs_denied"),
            ("overridden", "runs_overridden"),
        ]
    },
    "sum_tokens": Sum("tokens", default=0),
    "sum_last_fired_at": Max("created_at", filter=_GIVEN),
}


@dataclass(frozen=True)
class Effects:
    """Counts of firings, unless the name says runs. The five effects add up to `given`."""

    given: int = 0
    withheld: int = 0
    unread: int = 0
    followed: int = 0
    ignored: int = 0
    not_applicable: int = 0
    unknown: int = 0
    mistake_returned: int = 0
    denied: int = 0
    overridden: int = 0
    runs: int = 0
    runs_followed: int = 0
    runs_denied: int = 0
    runs_overridden: int = 0
    tokens: int = 0
    last_fired_at: datetime | None = None


def effects_of(firings: QuerySet[Firing]) -> Effects:
    return _effects(firings.aggregate(**_SUMS))


def effects_by_cue(firings: QuerySet[Firing]) -> dict[str, Effects]:
    """By page id, in one query. A page with none of these firings is left out."""
    rows = firings.order_by().values("artifact_id").annotate(**_SUMS)
    return {row["artifact_id"]: _effects(row) for row in rows}


def _effects(row: Any) -> Effects:
    return Effects(**{name.removeprefix("sum_"): row[name] for name in _SUMS})
