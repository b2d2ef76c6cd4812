"""A page between those that link to it and those that it links to."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from kb.access import Actor, get_artifact
from kb.linking.backlinks import backlinks_of
from kb.linking.citations import citations_of
from kb.linking.rows import links_of
from kb.markup.relations import Relation
from kb.models import Artifact
from kb.provenance import claims_on_page
from kb.views.base import render_in_space, screen

# More than this on one side is a list, not a picture.
_MOST_DRAWN = 12


@dataclass(frozen=True)
class Neighbour:
    id: str
    title: str
    kind: str
    relation: str


@dataclass(frozen=True)
class Side:
    drawn: list[Neighbour]
    others: list[Neighbour]

    @property
    def middle(self) -> float:
        return len(self.drawn) / 2


@screen
@require_GET
def neighbourhood(request: HttpRequest, actor: Actor, page_id: str) -> HttpResponse:
    page = get_artifact(actor, page_id)
    context = {"incoming": _side(_incoming(actor, page)), "outgoing": _side(_outgoing(page))}
    return render_in_space(
        request, actor, page.space, "browsing/neighbourhood.html", context, page=page
    )


def _incoming(actor: Actor, page: Artifact) -> Iterable[Neighbour]:
    for link in backlinks_of(actor, page):
        yield Neighbour(link.id, link.title, link.kind, link.relation)
    for citing in claims_on_page(actor, page):
        yield _neighbour(citing.page, "cited by")


def _outgoing(page: Artifact) -> Iterable[Neighbour]:
    for link in links_of(page.head_revision):
        if isinstance(target := link.destination, Artifact) and target != page:
            relation = Relation(link.relation, link.inverse).label if link.relation else ""
            yield _neighbour(target, relation)
    for citation in citations_of(page.head_revision):
        if citation.cited_revision and not citation.cited_revision.artifact.trashed_at:
            yield _neighbour(citation.cited_revision.artifact, "cites")


def _neighbour(page: Artifact, relation: str) -> Neighbour:
    return Neighbour(page.pk, page.title, page.kind, relation)


def _side(neighbours: Iterable[Neighbour]) -> Side:
    """Each page once: written before generated, and typed links before mentions."""
    ranked = sorted(neighbours, key=lambda n: (n.kind == "entity", not n.relation, n.title))
    by_id: dict[str, Neighbour] = {}
    for neighbour in ranked:
        by_id.setdefault(neighbour.id, neighbour)
    distinct = list(by_id.values())
    return Side(distinct[:_MOST_DRAWN], distinct[_MOST_DRAWN:])
