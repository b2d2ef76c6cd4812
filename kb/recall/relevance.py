"""Whether a search result bears on the question at all. Search ranks; it seldom finds nothing."""

from collections.abc import Sequence

from kb.search.query import Hit

LEAST_COVERAGE = 0.4


def relevant(hits: Sequence[Hit]) -> list[Hit]:
    return list(hits) if any(hit.coverage >= LEAST_COVERAGE for hit in hits) else []
