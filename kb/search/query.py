"""Searching one space."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ParamSpec

import numpy as np
from django.utils import timezone

from kb.access import Actor
from kb.contracts.definitions import contracts_of
from kb.embeddings.choice import current_embedder
from kb.embeddings.embedder import ModelUnavailable
from kb.embeddings.failures import last_failure
from kb.embeddings.vectors import refuse_other_dimensions, stored_dimensions
from kb.errors import InvalidInput
from kb.gateway.endpoint import FORBIDDEN
from kb.models import Space
from kb.search.filters import allowed_pages, filtered_entries
from kb.search.hits import Hit, load_hits
from kb.search.index import Index, Mask, Standing
from kb.search.loading import current_index
from kb.search.postings import EVIDENCE
from kb.search.ranking import Question, Ranked, Ranking
from kb.search.reading import read_passages
from kb.search.similarity import Meaning
from kb.search.syntax import Query, parse
from kb.search.terms import query_terms
from kb.search.typos import corrections

__all__ = ["LONGEST_QUERY", "MOST_RESULTS", "Hit", "Method", "Results", "find", "search"]

P = ParamSpec("P")
LONGEST_QUERY = 2_000
MOST_RESULTS = 100


class Method(StrEnum):
    """Each includes the one before."""

    KEYWORD = "keyword"
    HYBRID = "hybrid"
    ENTITIES = "entities"


@dataclass
class Results:
    query: Query = field(default_factory=Query)
    hits: list[Hit] = field(default_factory=list)
    # From each word that was taken for a typing mistake, to the word that was added for it.
    corrected: dict[str, str] = field(default_factory=dict)
    # Why meaning was not used, if it was wanted.
    keyword_only: str = ""


def find(
    *,
    actor: Actor,
    space: Space,
    query: str,
    limit: int = 10,
    kind: str | None = None,
    with_evidence: bool = False,
    literal: bool = False,
    method: Method = Method.ENTITIES,
    with_entity_pages: bool = True,
) -> Results:
    """The best pages for a query. `literal` reads all of it as words."""
    _refuse_excess(query, limit)
    # Searching a hidden space would find nothing, but its duration would hint at the contents.
    if not query.strip() or actor.role_in(space.pk) is None or not (kind or "").isprintable():
        return Results()
    asked = _read(query, space, kind, literal)
    asked.with_evidence |= with_evidence or EVIDENCE in asked.wanted.get("kind", ())
    index = current_index(space.pk, with_evidence=asked.with_evidence)
    allowed = allowed_pages(actor, space, index, asked)
    if not with_entity_pages:
        allowed &= ~index.having(Standing.ENTITY)
    results = Results(asked)
    if not allowed.any():
        return results
    # A phrase of common words has no terms to rank by.
    if not asked.text or (asked.phrases and not query_terms(asked.text, space.language)):
        ranked = _newest(actor, space, index, allowed, asked, limit)
        results.hits = load_hits(actor, index, ranked, set(), space.language)
        return results
    results.corrected = corrections(index, allowed, asked.text, space.language)
    terms = query_terms(" ".join([asked.text, *results.corrected.values()]), space.language)
    question = Question(text=asked.text, terms=terms, language=space.language, allowed=allowed)
    ranking = Ranking(index, question)
    if method != Method.KEYWORD:
        results.keyword_only = _add_meaning(ranking, space, asked) if terms else ""
    if method == Method.ENTITIES:
        ranking.add_hop(read_passages)
    results.hits = load_hits(actor, index, ranking.best(limit), set(terms), space.language)
    return results


def _only_hits(finding: Callable[P, Results]) -> Callable[P, list[Hit]]:
    def search(*args: P.args, **kwargs: P.kwargs) -> list[Hit]:
        """The hits of `find`, whose arguments it takes."""
        return finding(*args, **kwargs).hits

    return search


search = _only_hits(find)


def _refuse_excess(query: str, limit: int) -> None:
    if len(query) > LONGEST_QUERY:
        raise InvalidInput(
            f"The query has {len(query):,} characters; the limit is {LONGEST_QUERY:,}."
        )
    if not 1 <= limit <= MOST_RESULTS:
        raise InvalidInput(f"The limit must be between 1 and {MOST_RESULTS}.")


def _read(written: str, space: Space, kind: str | None, literal: bool) -> Query:
    text = written.replace("\x00", " ").encode(errors="replace").decode().strip()
    query = Query(text)
    if not literal:
        query = parse(
            text, kinds=lambda: [*contracts_of(space.pk), EVIDENCE], today=timezone.now().date()
        )
    if kind:
        query.wanted["kind"] = [kind] if kind in query.wanted.get("kind", [kind]) else []
    return query


def _add_meaning(ranking: Ranking, space: Space, query: Query) -> str:
    """Gives the reason if it cannot."""
    embedder = current_embedder()
    if embedder is None:
        return "Embeddings are switched off on this site."
    if embedder.is_outside and not space.allows_outside_models:
        return FORBIDDEN
    if not (dimensions := stored_dimensions(space.pk, embedder.key)):
        return last_failure(embedder) or "This space's pages have not been embedded yet."
    try:
        vectors = embedder.embed_query(query.text)
        refuse_other_dimensions(vectors, dimensions)
    except ModelUnavailable as error:
        return str(error)
    ranking.add_meaning(Meaning(vectors[0], embedder.key, space.pk, query.with_evidence).cosines)
    return ""


def _newest(
    actor: Actor, space: Space, index: Index, allowed: Mask, query: Query, limit: int
) -> list[Ranked]:
    """What a query with nothing to rank by finds."""
    if not query.is_filtered and not query.phrases:
        return []
    slots = {int(index.entry_ids[slot]): int(slot) for slot in np.flatnonzero(allowed)}
    entries = filtered_entries(actor, space.pk, query).order_by("-date", "-pk")
    pages = [slots[pk] for pk in entries.values_list("pk", flat=True) if pk in slots][:limit]
    return [Ranked(page, 0, index.passages_of(page)[:1]) for page in pages]
