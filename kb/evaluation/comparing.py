"""Asks questions by each method, and sees where the known answers come."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import mean

from kb.access import Actor
from kb.models import Space
from kb.search.query import Method, find

DEPTH = 10
LABELS = {
    Method.KEYWORD: "Keyword",
    Method.HYBRID: "Hybrid",
    Method.ENTITIES: "Hybrid with entities",
}


@dataclass(frozen=True)
class Outcome:
    # The place of each answer among the results, from 1; None for one past `DEPTH`.
    ranks: list[int | None]
    milliseconds: float
    keyword_only: str

    def recall(self, depth: int) -> float:
        return mean(rank is not None and rank <= depth for rank in self.ranks)


@dataclass(frozen=True)
class Summary:
    recall_at_5: float
    recall_at_10: float
    p50_ms: float
    p95_ms: float


def ask_each_way(
    actor: Actor, space: Space, question: str, answer_ids: Collection[str]
) -> dict[Method, Outcome]:
    """Entity pages take up places only in the last method, and count as answers only if listed."""
    outcomes = {}
    for method in Method:
        start = time.perf_counter()
        results = find(
            actor=actor,
            space=space,
            query=question,
            limit=DEPTH,
            method=method,
            with_entity_pages=method == Method.ENTITIES,
        )
        elapsed = (time.perf_counter() - start) * 1000
        places = {hit.id: n for n, hit in enumerate(results.hits, 1)}
        ranks = [places.get(answer) for answer in answer_ids]
        outcomes[method] = Outcome(ranks, elapsed, results.keyword_only)
    return outcomes


def summarise(asked: Sequence[dict[Method, Outcome]]) -> dict[Method, Summary]:
    """Recall is in percent: the share of a question's answers found, averaged over questions."""
    summaries = {}
    for method in Method if asked else ():
        outcomes = [each[method] for each in asked]
        times = sorted(outcome.milliseconds for outcome in outcomes)
        recalls = (100 * mean(one.recall(depth) for one in outcomes) for depth in (5, DEPTH))
        delays = (times[int(share * len(times))] for share in (0.5, 0.95))
        summaries[method] = Summary(*(round(figure, 1) for figure in (*recalls, *delays)))
    return summaries


def why_keyword_only(asked: Sequence[dict[Method, Outcome]]) -> str:
    return next(filter(None, (each[Method.HYBRID].keyword_only for each in asked)), "")
