"""Existing pages that a draft may be repeating."""

from kb.access import Actor
from kb.content import Content
from kb.models import Artifact
from kb.search.query import Method, search
from kb.search.terms import query_terms

MOST_SIMILAR = 3


def similar_pages(actor: Actor, artifact: Artifact, content: Content) -> list[Artifact]:
    """Search finds something for any words, so a hit must also share most of a title."""
    query = f"{content.title} {content.description}"
    hits = search(
        actor=actor, space=artifact.space, query=query, literal=True, method=Method.KEYWORD
    )
    pages = [hit.artifact for hit in hits if hit.artifact and hit.artifact.pk != artifact.pk]
    alike = [
        page
        for page in pages
        if _covers(content.title, f"{page.title} {page.description}", fewest=1)
        or _covers(page.title, query, fewest=2)
    ]
    return [page for page in alike if not page.is_folder][:MOST_SIMILAR]


def _covers(title: str, text: str, *, fewest: int) -> bool:
    terms = set(query_terms(title))
    shared = len(terms.intersection(query_terms(text)))
    return shared >= max(fewest, min(2, len(terms))) and 2 * shared >= len(terms)
