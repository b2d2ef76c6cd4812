"""Searching one space."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q

from kb.access import Actor
from kb.errors import InvalidInput
from kb.models import Artifact, Passage, Space
from kb.search.indexing import SEARCHABLE_STATUSES
from kb.search.ranking import Ranked, rank
from kb.search.snippets import Snippet, make_snippet
from kb.search.terms import query_terms, title_key

LONGEST_QUERY = 2_000
MOST_RESULTS = 100


@dataclass(frozen=True)
class Hit:
    """Show its own title and kind: for an agent they can differ from the artifact's."""

    artifact: Artifact
    title: str
    kind: str
    score: float
    heading: str
    snippet: str
    snippet_html: str

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.artifact.pk,
            "title": self.title,
            "kind": self.kind,
            "status": self.artifact.status,
            "snippet": self.snippet,
            "url": self.artifact.get_absolute_url(),
        }


def search(
    *, actor: Actor, space: Space, query: str, limit: int = 10, kind: str | None = None
) -> list[Hit]:
    """The pages that best match any of the query's words, best first."""
    if len(query) > LONGEST_QUERY:
        raise InvalidInput(
            f"The query has {len(query):,} characters; the limit is {LONGEST_QUERY:,}."
        )
    if not 1 <= limit <= MOST_RESULTS:
        raise InvalidInput(f"The limit must be between 1 and {MOST_RESULTS}.")
    # Searching a hidden space would find nothing, but its duration would hint at the contents.
    if not query.strip() or actor.role_in(space.pk) is None or not (kind or "").isprintable():
        return []
    terms = query_terms(query)
    ranked = rank(
        visible=Artifact.objects.visible_to(actor).filter(status__in=SEARCHABLE_STATUSES),
        space_id=space.pk,
        terms=terms,
        title_key=title_key(query),
        is_agent=actor.is_agent,
        kind=kind or None,
        limit=limit,
    )
    return _hits(ranked, set(terms)) if ranked else []


def _hits(ranked: list[Ranked], terms: set[str]) -> list[Hit]:
    wanted = reduce(or_, (Q(entry_id=row.entry_id, position=row.position) for row in ranked))
    rows = Passage.objects.filter(wanted).select_related("entry__artifact")
    passages = {passage.entry_id: passage for passage in rows.defer("entry__artifact__body")}
    # A page that was edited since it was ranked has a new entry, and is left out.
    return [_hit(passages[row.entry_id], row, terms) for row in ranked if row.entry_id in passages]


def _hit(passage: Passage, ranked: Ranked, terms: set[str]) -> Hit:
    snippet = _snippet(passage, terms)
    return Hit(
        artifact=passage.entry.artifact,
        title=passage.entry.title,
        kind=passage.entry.kind,
        score=ranked.score,
        heading=passage.heading,
        snippet=snippet.text,
        snippet_html=snippet.html,
    )


def _snippet(passage: Passage, terms: set[str]) -> Snippet:
    """From the passage; from the description where only the page's labels matched."""
    snippet = make_snippet(passage.text, terms)
    heading = make_snippet(passage.heading, terms)
    if "<mark>" in snippet.html or ("<mark>" in heading.html and passage.text):
        return snippet
    return make_snippet(passage.entry.description or passage.text, terms)
