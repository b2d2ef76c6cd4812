from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.actions.writing import lock_artifact
from kb.linking.names import names_of_artifact
from kb.models import Artifact, Role


@transaction.atomic
def set_source_path(*, actor: Actor, artifact_id: str, path: str) -> Artifact:
    """The page's file has moved within its source."""
    artifact = lock_artifact(actor, artifact_id)
    require_role(actor, artifact.space_id, Role.EDITOR, "import")
    artifact.path = path
    artifact.names = names_of_artifact(artifact)
    artifact.save(update_fields=["path", "names"])
    record_event(actor, "artifact.path_set", artifact, space_id=artifact.space_id)
    return artifact
