"""Moments from outside, in the form that PostgreSQL stores and gives back."""

from datetime import UTC, datetime


def in_utc(moment: datetime) -> datetime:
    """PostgreSQL refuses an offset of 16 hours or more. Without a zone, it is taken for UTC."""
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("In UTC, it is not within the years 1 to 9999") from None
