"""Telling PostgreSQL's planner that tables have grown.

It would find out by itself, but only within a minute, and the managed server stops as soon as its
last command ends. Meanwhile it takes a table of thousands of pages for an empty one.
"""

from django.db import connection

_GROWN = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
        AND pg_relation_size(oid) / 8192 > 2 * relpages + 50
"""


def analyse_grown_tables() -> None:
    # A transaction may yet be rolled back, and would hold the tables' locks until then.
    if connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        cursor.execute(_GROWN)
        if tables := [table for (table,) in cursor]:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
