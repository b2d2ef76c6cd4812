"""Asking a person what to do about a secret in the form that they sent."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from kb.scrubbing.nested import Found
from kb.scrubbing.screening import OnSecret, Screening
from kb.views.requests import wants_json

ANSWER = "on_secret"
_MOST_NAMED = 3
_LONGEST_LINE = 120


@dataclass(frozen=True)
class Sent:
    name: str
    value: str
    has_secret: bool

    @property
    def label(self) -> str:
        return "Text" if self.name == "body" else self.name.replace("_", " ").capitalize()

    @property
    def is_long(self) -> bool:
        return "\n" in self.value or len(self.value) > _LONGEST_LINE


def screening_of(request: HttpRequest) -> Screening:
    answer = request.POST.get(ANSWER, "")
    return Screening(OnSecret(answer) if answer in list(OnSecret) else OnSecret.ASK)


def ask_about(request: HttpRequest, found: list[Found]) -> HttpResponse:
    """Any form comes back whole, to be sent to the same address with the answer."""
    if wants_json(request):
        return JsonResponse({"error": _warning(found), "has_secrets": True}, status=422)
    firsts = [one.value.splitlines()[0] for one in found]
    fields = [
        Sent(name, value, any(first in value for first in firsts))
        for name, values in request.POST.lists()
        for value in values
        if name not in (ANSWER, "csrfmiddlewaretoken")
    ]
    context = {"warning": _warning(found), "fields": fields, "count": len(found)}
    return render(request, "scrubbing/warning.html", context, status=422)


def hint_of(value: str) -> str:
    """Enough to find it by, and not enough to use."""
    return f"{' '.join(value.split())[: min(len(value) // 3, 8)]}…"


def _warning(found: list[Found]) -> str:
    named = ", ".join(f"“{hint_of(one.value)}” ({one.rule})" for one in found[:_MOST_NAMED])
    more = f" and {len(found) - _MOST_NAMED} more" if found[_MOST_NAMED:] else ""
    what = "a secret" if len(found) == 1 else "secrets"
    return (
        f"This seems to hold {what}: {named}{more}. "
        "Once saved, it stays in the history for all who can read this space."
    )
