"""Fetches from the search tables: the passages that the index has picked, and pages' terms."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from django.db import connection

from kb.search.index import Index
from kb.search.segments import Numbers

_PASSAGES = """
    SELECT slot, heading, text
    FROM unnest(%s::int[], %s::bigint[], %s::int[]) AS wanted (slot, entry, position), LATERAL (
        SELECT heading, text FROM kb_passage
        WHERE entry_id = wanted.entry AND position = wanted.position OFFSET 0
    ) AS passage
"""
_PAGE_TERMS = """
    SELECT artifact_id, terms, sizes FROM kb_searchentry JOIN kb_postinglist ON entry_id = id
    WHERE artifact_id = ANY(%s) AND for_agents
"""


class FoundPassage(NamedTuple):
    heading: str
    text: str


def as_array(numbers: Numbers) -> str:
    """PostgreSQL's literal. psycopg's own adapting of a list takes longer than these queries."""
    return "{" + ",".join(map(str, numbers.tolist())) + "}"


def read_passages(index: Index, slots: Iterable[int]) -> dict[int, FoundPassage]:
    """By slot. Those of a page that has just been edited are left out."""
    wanted = np.fromiter(slots, np.int64)
    pages = index.owners[wanted]
    positions = wanted - index.first_passages[pages]
    with connection.cursor() as cursor:
        cursor.execute(_PASSAGES, [*map(as_array, (wanted, index.entry_ids[pages], positions))])
        return {slot: FoundPassage(heading, text) for slot, heading, text in cursor.fetchall()}


def page_terms(page_ids: list[str]) -> dict[str, frozenset[int]]:
    """As numbers, of the version that agents read. A page that search leaves out has none."""
    with connection.cursor() as cursor:
        cursor.execute(_PAGE_TERMS, [page_ids])
        # The whole page's terms come first, and the first of the sizes counts them.
        return {
            page_id: frozenset(np.frombuffer(terms, "<i8", np.frombuffer(sizes, "<u4")[0]).tolist())
            for page_id, terms, sizes in cursor
        }
