from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.content import one_line
from kb.contracts.definitions import contracts_of
from kb.models import Artifact, Status
from kb.search.query import search
from kb.views.base import paged, render_in_space, screen

_SEARCH_RESULTS = 30


@screen
@require_GET
def all_pages(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    pages = Artifact.objects.visible_to(actor).filter(space=space).without_folders()
    kind, status, tag = (
        one_line(request.GET.get(name, ""), f"The {name}", 100)
        for name in ("kind", "status", "tag")
    )
    pages = pages.filter(kind=kind) if kind else pages.exclude(kind="entity")
    pages = pages.filter(status=status) if status else pages
    pages = pages.filter(tags__contains=[tag]) if tag else pages
    context = {
        "rows": paged(request, pages.defer("body").order_by(Lower("title"), "pk")),
        "contracts": contracts_of(space.pk).values(),
        "statuses": Status.choices,
        "filters": {"kind": kind, "status": status, "tag": tag},
    }
    return render_in_space(request, actor, space, "pages/list.html", context, section="pages")


@screen
@require_GET
def entities(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    pages = Artifact.objects.visible_to(actor).filter(
        space=space, kind="entity", status=Status.ACCEPTED
    )
    context = {"rows": paged(request, pages.defer("body").order_by(Lower("title"), "pk"), 120)}
    return render_in_space(
        request, actor, space, "pages/entities.html", context, section="entities"
    )


@screen
@require_GET
def search_results(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    query, kind = request.GET.get("q", "").strip(), request.GET.get("kind", "")
    context = {
        "query": query,
        "kind": kind,
        "contracts": contracts_of(space.pk).values(),
        "hits": search(actor=actor, space=space, query=query, limit=_SEARCH_RESULTS, kind=kind),
    }
    return render_in_space(request, actor, space, "pages/search.html", context)
