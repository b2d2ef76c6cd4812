from collections.abc import Iterable

from kb.access import Actor
from kb.models import Artifact


def notify(*, kind: str, artifact: Artifact, user_ids: Iterable[int], actor: Actor | None) -> None:
    """Kinds from other topics: expiring, expired, assigned, proposal-accepted, proposal-rejected."""


def page_was_written(actor: Actor, artifact: Artifact) -> None:
    """Called by the write path after each new revision."""
