"""Fetches the text of passages that the index has picked."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection

from kb.search.index import Index

_PASSAGES = """
    SELECT slot, heading, text
    FROM unnest(%s::int[], %s::bigint[], %s::int[]) AS wanted (slot, entry, position), LATERAL (
        SELECT heading, text FROM kb_passage
        WHERE entry_id = wanted.entry AND position = wanted.position OFFSET 0
    ) AS passage
"""


class FoundPassage(NamedTuple):
    heading: str
    text: str


def read_passages(index: Index, slots: Iterable[int]) -> dict[int, FoundPassage]:
    """By slot. Those of a page that has just been edited are left out."""
    wanted = [int(slot) for slot in slots]
    pages = index.owners[wanted]
    positions = wanted - index.first_passages[pages]
    with connection.cursor() as cursor:
        cursor.execute(_PASSAGES, [wanted, index.entry_ids[pages].tolist(), positions.tolist()])
        return {slot: FoundPassage(heading, text) for slot, heading, text in cursor.fetchall()}
