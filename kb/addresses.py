"""Links that leave the site: in a message, or for someone to pass on."""

from django.conf import settings
from django.http import HttpRequest

_DEFAULT_URL = "http://127.0.0.1:8000"


def public_link(path: str, request: HttpRequest | None = None) -> str:
    if request is not None and not settings.LOREWELL_URL:
        return request.build_absolute_uri(path)
    return (settings.LOREWELL_URL or _DEFAULT_URL) + path
