from collections.abc import Sequence

from kb.models import Artifact, Link


def refuse_cycles(artifact: Artifact, links: Sequence[Link]) -> None:
    """Called by the write path with a new revision's resolved links."""
