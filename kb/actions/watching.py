from kb.access import Actor, get_artifact
from kb.errors import NotAllowed
from kb.models import Artifact, Via, Watch


def set_watching(*, actor: Actor, artifact_id: str, is_watching: bool) -> Artifact:
    """Any member may. It changes nothing that others see, so it leaves no audit event."""
    artifact = get_artifact(actor, artifact_id)
    if actor.user is None or actor.is_machine:
        raise NotAllowed("Only a person can watch a page.")
    Watch.objects.bulk_create(
        [Watch(user=actor.user, artifact=artifact, is_watching=is_watching)],
        update_conflicts=True,
        unique_fields=["user", "artifact"],
        update_fields=["is_watching"],
    )
    return artifact


def watch_unless_declined(actor: Actor, artifact: Artifact) -> None:
    """For a person's own work on one page; a change set may touch thousands."""
    is_by_hand = actor.via == Via.PERSON and actor.changeset is None
    if is_by_hand and actor.user and not actor.user.is_operator:
        watch = Watch(user=actor.user, artifact=artifact)
        Watch.objects.bulk_create([watch], ignore_conflicts=True)


def watcher_ids(artifact: Artifact) -> list[int]:
    watches = Watch.objects.filter(artifact=artifact, is_watching=True)
    return list(watches.values_list("user_id", flat=True))
