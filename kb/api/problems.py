"""Every failure under /api/ is one JSON object: `detail` for a person, `code` for a program."""

from collections.abc import Callable

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from kb.actions.approval import ChangedSinceSeen
from kb.actions.artifacts import EditConflict
from kb.actions.contracts import ContractChanged
from kb.errors import LorewellError, NotAllowed, NotFound, TooSoon, Unavailable

View = Callable[[HttpRequest], HttpResponse]

CODES = {
    400: "bad_request",
    401: "unauthenticated",
    403: "not_allowed",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "rate_limited",
    500: "server_error",
    503: "unavailable",
}
# For what Django or django-ninja answers before any route of ours has run, or after it broke.
_DETAILS = {
    400: "The request cannot be read, or its Host is not one of this site's names.",
    404: "There is no such route.",
    500: "Something broke. Try again in a moment.",
}


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> JsonResponse:
    body = {"detail": detail, "code": CODES.get(status, "error")}
    return JsonResponse(body, status=status, headers=headers)


def uniform_problems(get_response: View) -> View:
    """Middleware."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if status < 400 or not request.path.startswith("/api/") or _is_json(response):
            return response
        if status == 405:
            allowed = ", ".join(sorted(response["Allow"].split(", ")))
            uniform = problem(405, f"This route takes {allowed}.", {"Allow": allowed})
        else:
            uniform = problem(status, _DETAILS.get(status, f"{response.reason_phrase}."))
        # Or Django would log the failure again, as that of a new response.
        vars(uniform)["_has_been_logged"] = getattr(response, "_has_been_logged", False)
        return uniform

    return respond


def answer_failures(api: NinjaAPI) -> None:
    api.exception_handler(LorewellError)(_refused)
    api.exception_handler(ValidationError)(_malformed)
    api.exception_handler(AuthenticationError)(_unknown_caller)
    api.exception_handler(HttpError)(_unreadable)
    api.exception_handler(RequestDataTooBig)(_unreadable)


def _is_json(response: HttpResponse) -> bool:
    return response.get("Content-Type", "").startswith("application/json")


def _refused(request: HttpRequest, error: LorewellError) -> HttpResponse:
    if isinstance(error, TooSoon):
        return problem(429, str(error), {"Retry-After": str(error.seconds)})
    if isinstance(error, Unavailable):
        return problem(503, str(error), {"Retry-After": "30"})
    if isinstance(error, EditConflict | ChangedSinceSeen | ContractChanged):
        return problem(409, str(error))
    status = 404 if isinstance(error, NotFound) else 403 if isinstance(error, NotAllowed) else 422
    return problem(status, str(error))


def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    if error.errors[0]["loc"][0] == "body" and not request.body:
        return _unreadable(request, error)
    causes = (f"{cause['loc'][-1]}: {cause['msg']}" for cause in error.errors[:5])
    return problem(422, "; ".join(causes))


def _unknown_caller(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a valid token as `Authorization: Bearer TOKEN`."
    return problem(401, detail, {"WWW-Authenticate": "Bearer"})


def _unreadable(request: HttpRequest, error: Exception) -> HttpResponse:
    if isinstance(error.__cause__ or error, RequestDataTooBig):
        return problem(413, "The request is over the limit of 20 MB.")
    return problem(400, "The request's body must be one JSON object.")
