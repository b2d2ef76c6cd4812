from django.http import HttpRequest
from ninja import Schema
from ninja.security import HttpBearer

from kb.access import Actor
from kb.actions.tokens import authenticate_token


class ApiRequest(HttpRequest):
    auth: Actor


class Problem(Schema):
    detail: str


PROBLEMS = frozenset({400, 401, 403, 404, 422})


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        return authenticate_token(token.strip())
