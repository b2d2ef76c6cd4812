"""The frame in which Mermaid runs. It has no origin, no cookies and no way to the network."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_GET

_POLICY = "; ".join(
    [
        "sandbox allow-scripts",
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'unsafe-inline'",
        "img-src data:",
        "form-action 'none'",
        "base-uri 'none'",
        "frame-ancestors 'self'",
    ]
)


@require_GET
@xframe_options_sameorigin
def diagram_frame(request: HttpRequest) -> HttpResponse:
    page = render_to_string("editing/diagram_frame.html")
    return HttpResponse(page, headers={"Content-Security-Policy": _POLICY})
