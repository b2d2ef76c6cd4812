from django.db import transaction

from kb.access import Actor
from kb.actions.artifacts import revision_at
from kb.actions.submissions import Submitted, submit_change
from kb.actions.writing import lock_artifact


@transaction.atomic
def restore_version(
    *, actor: Actor, artifact_id: str, version: int, base_version: int
) -> Submitted:
    """An edit like any other: it adds a version, and a contributor only proposes it."""
    artifact = lock_artifact(actor, artifact_id)
    earlier = revision_at(artifact, version)
    return submit_change(
        actor=actor,
        artifact_id=artifact_id,
        base_version=base_version,
        changes=earlier.content.as_dict(),
        summary=f"Restored version {version}",
        donors=[earlier],
    )
