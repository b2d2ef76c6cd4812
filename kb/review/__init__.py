"""What waits for a person in a space, and what deciding it would do. Nothing here writes."""

from kb.review.waiting import count_waiting

__all__ = ["count_waiting"]
