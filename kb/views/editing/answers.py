"""Answers for the editor's script, which shows a refusal without leaving the page."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from django.http import HttpRequest, HttpResponse, JsonResponse

from kb.errors import LorewellError, NotAllowed
from kb.views.requests import wants_json

P = ParamSpec("P")


def refusal(error: LorewellError) -> JsonResponse:
    return JsonResponse({"error": str(error)}, status=403 if isinstance(error, NotAllowed) else 422)


def refuses_in_json(view: Callable[P, HttpResponse]) -> Callable[P, HttpResponse]:
    """Where the request, the view's first argument, asks for that."""

    @wraps(view)
    def respond(*args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except LorewellError as error:
            if isinstance(args[0], HttpRequest) and wants_json(args[0]):
                return refusal(error)
            raise

    return respond
