from kb.access import Actor
from kb.models import Artifact


def discussion_of(actor: Actor, artifact: Artifact) -> object:
    """templates/discussion/_thread.html and _watch.html get it as `discussion`."""
    return None


def count_unread(actor: Actor) -> int:
    return 0
