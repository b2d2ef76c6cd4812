from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.actions.notifications import notify
from kb.actions.writing import lock_artifact
from kb.contracts.definitions import contract_for
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact, Role, User


@transaction.atomic
def set_owner(*, actor: Actor, artifact_id: str, user: User | None) -> Artifact:
    """The owner is the member who looks after a page."""
    artifact = lock_artifact(actor, artifact_id)
    in_workshop = contract_for(artifact.space_id, artifact.kind).layer == "workshop"
    needed = Role.CONTRIBUTOR if in_workshop else Role.EDITOR
    require_role(actor, artifact.space_id, needed, "change this page's owner")
    if actor.user is None:
        raise NotAllowed("Dreaming cannot choose a page's owner.")
    if user and (not user.is_active or Actor(user).role_in(artifact.space_id) is None):
        raise InvalidInput("The owner must be a member of this space.")
    if artifact.owner == user:
        return artifact
    artifact.owner = user
    artifact.save(update_fields=["owner"])
    owner_id = user.pk if user else None
    record_event(actor, "artifact.owner_set", artifact, space_id=artifact.space_id, owner=owner_id)
    if user:
        notify(kind="assigned", artifact=artifact, user_ids=[user.pk], actor=actor)
    return artifact
