from itertools import groupby

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from kb.access import Actor, get_space
from kb.activity import describe, events_in
from kb.caching import until_reshaped
from kb.content import one_line
from kb.contracts.definitions import contracts_of
from kb.models import Artifact, Space, Status, User
from kb.models.artifacts import ArtifactQuerySet
from kb.tags import tag_counts
from kb.views.base import ROWS_PER_PAGE, paged, render_in_space, screen, whole_number

_MOST_TAGS = 1000
_ORDERS: dict[str, list[str | Lower]] = {
    "title": [Lower("title"), "pk"],
    "changed": ["-updated_at", "pk"],
}


@screen
@require_GET
def all_pages(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    names = ("kind", "status", "tag", "owner", "order")
    filters = {name: one_line(request.GET.get(name, ""), f"The {name}", 100) for name in names}
    pages = _filtered(_pages(actor, space), filters)
    ordered = pages.order_by(*_ORDERS.get(filters["order"], _ORDERS["title"]))
    context = {
        "rows": paged(request, ordered.select_related("owner").defer("body", "names")),
        "filters": filters,
        "contracts": contracts_of(space.pk).values(),
        "statuses": Status.choices,
        "tags": _tags_in(actor, space),
        "related_tags": _tag_counts(pages) if filters["tag"] else [],
        "people": people_of(space),
    }
    return render_in_space(request, actor, space, "browsing/list.html", context, section="pages")


@screen
@require_GET
def tags(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    counts = _tags_in(actor, space)
    letters = groupby(counts, key=lambda row: row[0][0].upper() if row[0][0].isalpha() else "#")
    context = {"letters": [(letter, list(rows)) for letter, rows in letters]}
    return render_in_space(request, actor, space, "browsing/tags.html", context, section="pages")


@screen
@require_GET
def recent_changes(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    events = events_in(actor, space)
    offset = whole_number(request.GET.get("offset", "0"), "offset")
    # One more than is shown tells whether there are older ones, without counting the log.
    batch = list(events[offset : offset + ROWS_PER_PAGE + 1])
    context = {
        "happenings": describe(actor, batch[:ROWS_PER_PAGE]),
        "older": offset + ROWS_PER_PAGE if batch[ROWS_PER_PAGE:] else None,
    }
    return render_in_space(request, actor, space, "browsing/recent.html", context, section="pages")


@screen
@require_GET
def entities(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    space = get_space(actor, slug)
    pages = _pages(actor, space).filter(kind="entity", status=Status.ACCEPTED)
    context = {"rows": paged(request, pages.defer("body").order_by(*_ORDERS["title"]), 120)}
    return render_in_space(
        request, actor, space, "browsing/entities.html", context, section="entities"
    )


def people_of(space: Space) -> QuerySet[User]:
    """Its members, and whoever else owns a page in it."""
    members = Q(pk__in=space.memberships.values("user"))
    owners = space.artifacts.values_list("owner", flat=True).distinct()
    owns = Q(pk__in=until_reshaped(space, "owners", lambda: list(owners)))
    return User.objects.filter(members | owns).order_by("name")


def _pages(actor: Actor, space: Space) -> ArtifactQuerySet:
    return Artifact.objects.visible_to(actor).filter(space=space).without_folders()


def _filtered(pages: ArtifactQuerySet, filters: dict[str, str]) -> ArtifactQuerySet:
    pages = pages.filter(kind=filters["kind"]) if filters["kind"] else pages.exclude(kind="entity")
    if filters["status"]:
        pages = pages.filter(status=filters["status"])
    if filters["tag"]:
        pages = pages.filter(tags__contains=[filters["tag"]])
    if filters["owner"]:
        pages = pages.filter(owner=whole_number(filters["owner"], "owner"))
    return pages


def _tags_in(actor: Actor, space: Space) -> list[tuple[str, int]]:
    key = ("tags", actor.audience_in(space))
    return until_reshaped(space, key, lambda: _tag_counts(_pages(actor, space)))


def _tag_counts(pages: ArtifactQuerySet) -> list[tuple[str, int]]:
    """The most used, in alphabetical order."""
    return sorted(
        tag_counts(pages)[:_MOST_TAGS], key=lambda row: (row[0][0].isalpha(), row[0].casefold())
    )
