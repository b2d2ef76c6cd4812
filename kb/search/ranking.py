"""BM25 in SQL: which entries answer a list of terms, and with which passage.

Straight after an import the planner has no statistics, and would choose nested loops over whole
spaces. So every table is reached by one index, behind LATERAL and OFFSET 0 or MATERIALIZED, which
leave it no choice to get wrong.
"""

from typing import NamedTuple

from django.db import connection
from django.db.models import QuerySet

from kb.models import Artifact

SATURATION = 1.2
LENGTH_PENALTY = 0.75
PAGE_SHARE = 0.5

CANDIDATE_WEIGHT = 0.75
SUPERSEDED_WEIGHT = 0.5
# For the best entity page; the nth has an nth of it, since they repeat what other pages say.
ENTITY_WEIGHT = 0.5


class Ranked(NamedTuple):
    entry_id: int
    score: float
    position: int


def _bm25(count: str, length: str, average: str) -> str:
    damping = f"{1 - LENGTH_PENALTY}::float8 + {LENGTH_PENALTY}::float8 * {length} / {average}"
    return f"{count} / ({count} + {SATURATION}::float8 * ({damping}))"


# Gives `passages` and `pages`. A page's relevance runs from 0 to 1.
_SCORES = f"""
    asked AS MATERIALIZED (
        SELECT %s::bigint AS space_id, %s::text[] AS terms, %s::text AS title_key,
            %s::boolean AS is_agent, %s::text AS kind, %s::integer AS wanted
    ),
    totals AS MATERIALIZED (
        SELECT count(*)::float8 AS pages, sum(passage_count)::float8 AS passages,
            greatest(avg(length), 1)::float8 AS page_average,
            greatest(sum(passages_length)::float8 / sum(passage_count), 1) AS passage_average
        FROM kb_searchentry WHERE space_id = (SELECT space_id FROM asked)
    ),
    terms AS MATERIALIZED (
        SELECT asked.space_id, word, page_average, passage_average,
            ln((totals.pages + 1) / (found.pages + 0.5)) AS page_idf,
            ln((totals.passages + 1) / (found.passages + 0.5)) AS passage_idf
        FROM asked, totals, unnest(asked.terms) AS word, LATERAL (
            SELECT count(*) FILTER (WHERE page_count > 0) AS pages, count(*) AS passages
            FROM kb_posting WHERE space_id = asked.space_id AND term = word
        ) AS found
        WHERE found.passages > 0
    ),
    passages AS MATERIALIZED (
        SELECT entry_id, position,
            sum(page_idf * {_bm25("page_count", "page_length", "page_average")}) AS page_part,
            sum(passage_idf * {_bm25("count", "length", "passage_average")}) AS score
        FROM terms, LATERAL (
            SELECT entry_id, position, count, length, page_count, page_length FROM kb_posting
            WHERE space_id = terms.space_id AND term = word OFFSET 0
        ) AS posting
        GROUP BY entry_id, position
    ),
    sums AS MATERIALIZED (
        SELECT entry_id, sum(page_part) AS page, max(score) AS passage
        FROM passages GROUP BY entry_id
    ),
    pages AS MATERIALIZED (
        SELECT entry_id, {PAGE_SHARE} * page / (SELECT max(page) FROM sums)
            + {1 - PAGE_SHARE} * passage / (SELECT max(passage) FROM sums) AS relevance
        FROM sums
    )
"""

# The row of `page` if the actor may find it. The caller's queryset runs against a stand-in for
# the artifacts table that holds only this page, fetched by its primary key.
_FINDABLE = f"""
    LATERAL (
        SELECT entry.kind,
            CASE artifact.status WHEN 'candidate' THEN {CANDIDATE_WEIGHT}::float8
                WHEN 'superseded' THEN {SUPERSEDED_WEIGHT} ELSE 1 END AS weight
        FROM (SELECT * FROM kb_searchentry WHERE id = page.entry_id OFFSET 0) AS entry, LATERAL (
            WITH kb_artifact AS (SELECT * FROM kb_artifact WHERE id = entry.artifact_id OFFSET 0)
            {{visible}} OFFSET 0
        ) AS artifact
        WHERE CASE WHEN (SELECT is_agent FROM asked) THEN for_agents ELSE for_people END
            AND entry.kind = coalesce((SELECT kind FROM asked), entry.kind)
        OFFSET 0
    ) AS found
"""

# Weights only lower a score, so nothing less relevant than the last full-weight page that is
# wanted can be a result. That spares checking the visibility of every page that matches.
_RANKING = f"""
    WITH {_SCORES},
    cutoff AS MATERIALIZED (
        SELECT relevance FROM (SELECT * FROM pages ORDER BY relevance DESC OFFSET 0) AS page,
            {_FINDABLE}
        WHERE weight = 1 AND (kind <> 'entity' OR (SELECT kind FROM asked) IS NOT NULL)
        ORDER BY relevance DESC OFFSET (SELECT wanted - 1 FROM asked) LIMIT 1
    ),
    titled AS MATERIALIZED (
        SELECT id AS entry_id FROM kb_searchentry
        WHERE space_id = (SELECT space_id FROM asked) AND title_key = (SELECT title_key FROM asked)
    ),
    contenders AS MATERIALIZED (
        SELECT entry_id, max(relevance) AS relevance, max(bonus) AS bonus FROM (
            SELECT entry_id, relevance, 0 AS bonus FROM pages
            WHERE relevance >= coalesce((SELECT relevance FROM cutoff), 0)
                OR entry_id = ANY(ARRAY(SELECT entry_id FROM titled))
            UNION ALL SELECT entry_id, 0, 1 FROM titled
        ) AS either GROUP BY entry_id
    ),
    best AS MATERIALIZED (
        SELECT entry_id, bonus + (bonus + relevance) * weight * CASE
            WHEN kind <> 'entity' OR (SELECT kind FROM asked) IS NOT NULL THEN 1
            ELSE {ENTITY_WEIGHT}::float8 / row_number() OVER (
                PARTITION BY kind ORDER BY bonus DESC, relevance DESC, entry_id
            ) END AS score
        FROM contenders AS page, {_FINDABLE}
        ORDER BY score DESC, entry_id LIMIT (SELECT wanted FROM asked)
    ),
    shown AS MATERIALIZED (
        SELECT DISTINCT ON (entry_id) entry_id, position FROM passages
        WHERE entry_id = ANY(ARRAY(SELECT entry_id FROM best))
        ORDER BY entry_id, score DESC, position
    )
    SELECT entry_id, score, coalesce(position, 0) FROM best LEFT JOIN shown USING (entry_id)
    ORDER BY score DESC, entry_id
"""


def rank(
    *,
    visible: QuerySet[Artifact],
    space_id: int,
    terms: list[str],
    title_key: str,
    is_agent: bool,
    kind: str | None,
    limit: int,
) -> list[Ranked]:
    """Scores run from 0 to 1, and above 1 for a page whose title is the query."""
    visible_sql, visible_params = visible.values("status").query.sql_with_params()
    asked = (space_id, terms, title_key, is_agent, kind, limit)
    with connection.cursor() as cursor:
        cursor.execute(_RANKING.format(visible=visible_sql), (*asked, *visible_params * 2))
        return [Ranked(*row) for row in cursor.fetchall()]
