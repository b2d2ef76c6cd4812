"""PostgreSQL's advisory locks, by name. The server drops them when their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, InterfaceError, connection

_KEY = "hashtextextended(%s, 0)"


def lock_for_transaction(topic: str, subject: object = "") -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_xact_lock({_KEY})", [f"{topic}:{subject}"])


@contextmanager
def session_lock(topic: str, subject: object, *, wait: bool) -> Iterator[bool]:
    """Held across transactions. Yields whether it was obtained, which it is if `wait` is set."""
    name = f"{topic}:{subject}"
    function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}({_KEY})", [name])
        is_held = wait or cursor.fetchone()[0]
    try:
        yield is_held
    finally:
        if is_held:
            # A connection that broke has released it already.
            with suppress(DatabaseError, InterfaceError), connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock({_KEY})", [name])
