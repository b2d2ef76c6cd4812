"""How near each passage is to a query in meaning, from pgvector."""

from dataclasses import dataclass

import numpy as np
from django.db import connection

from kb.embeddings import graphs
from kb.embeddings.embedder import Vectors
from kb.embeddings.vectors import as_literal
from kb.search.index import Index, Mask, Scores
from kb.search.ordering import best_first
from kb.search.reading import as_array
from kb.search.segments import Numbers

NEAREST = 60
# The best passages by keyword are compared too, with the openings of their pages.
KEYWORD_MATCHES = 100
# What is neither is taken to be this far along to the last of the nearest.
_REST = 0.6

_ROW = np.dtype([("digest", ">i8"), ("distance", ">f8")])
_PACKED = """
    WITH asked AS (SELECT %(vector)s::halfvec AS vector)
    SELECT string_agg(int8send(digest) || float8send(distance), '') FROM ({rows}) AS found
"""
_DISTANCE = "embedding <#> (SELECT vector FROM asked) AS distance"
_OURS = "space_id = %(space)s AND model = %(model)s"
_ALL = f"SELECT digest, {_DISTANCE} FROM kb_vector WHERE {_OURS} AND is_evidence <= %(evidence)s"
# Matched by digest and model alone, since equal texts have equal vectors in every space.
_LISTED = f"""
    SELECT digest, distance FROM unnest(%(digests)s::bigint[]) AS wanted, LATERAL (
        SELECT digest, {_DISTANCE} FROM kb_vector WHERE digest = wanted AND model = %(model)s
        LIMIT 1
    ) AS listed
"""
_NEAREST = f"""(
    SELECT digest, embedding::halfvec({{dimensions}}) <#> (SELECT vector FROM asked) AS distance
    FROM kb_vector WHERE {_OURS} AND is_evidence = {{is_evidence}} ORDER BY distance LIMIT %(most)s
)"""


@dataclass(frozen=True)
class Meaning:
    """A query's vector, and where to look with it."""

    vector: Vectors
    model: int
    space_id: int
    with_evidence: bool

    def cosines(self, index: Index, allowed: Mask, keyword_scores: Scores) -> Scores:
        """One for each passage, or NaN where it has no vector yet."""
        cosines = np.full(len(index.owners), np.nan, np.float32)
        count = int(np.count_nonzero(allowed))
        if count <= graphs.MOST_COMPARED_EXACTLY:
            is_most = 2 * count > index.passages.size
            found = self._fetch(_ALL) if is_most else self._fetch(_LISTED, index.digests[allowed])
        else:
            matches = best_first(keyword_scores, KEYWORD_MATCHES)
            matches = np.union1d(matches, index.first_passages[index.owners[matches]])
            # The graph knows nothing of filters, so it is asked for more where they drop more.
            most = min(NEAREST * index.passages.size // count, 1000)
            found = self._fetch(self._nearest_and_listed(), index.digests[matches], most)
            if len(found[1]):
                cosines[:] = _REST * np.sort(found[1])[-NEAREST:][0]
            cosines[matches] = np.nan
        passages, repeats = index.passages_with(found[0])
        cosines[passages] = np.repeat(found[1], repeats)
        return cosines

    def _nearest_and_listed(self) -> str:
        shelves = ["false", "true"] if self.with_evidence else ["false"]
        nearest = [_NEAREST.format(dimensions=len(self.vector), is_evidence=one) for one in shelves]
        return " UNION ALL ".join([*nearest, _LISTED])

    def _fetch(
        self, rows: str, digests: Numbers | None = None, most: int = 0
    ) -> tuple[Numbers, Scores]:
        parameters: dict[str, str | int] = {
            "vector": as_literal(self.vector),
            "space": self.space_id,
            "model": self.model,
            "evidence": self.with_evidence,
            "digests": "{}" if digests is None else as_array(digests),
            "most": most,
        }
        with connection.cursor() as cursor:
            if most:
                cursor.execute("SELECT set_config('hnsw.ef_search', %s, false)", [str(most)])
            cursor.execute(_PACKED.format(rows=rows), parameters)
            found = np.frombuffer(cursor.fetchone()[0] or b"", _ROW)
        return found["digest"].astype(np.int64), -found["distance"].astype(np.float32)
