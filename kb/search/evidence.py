"""Keeps evidence in the search index."""

from kb.models import Snapshot


def index_snapshot(snapshot: Snapshot) -> None:
    """Makes a current snapshot findable as evidence, in the place of its file's earlier ones."""
