"""Who belongs to a space, and in which role."""

from django.db import transaction

from kb.access import Actor, require_role
from kb.actions.accounts import lock_accounts, require_person
from kb.actions.audit import record_event
from kb.actions.invitations import revoke_unbacked_invitations
from kb.actions.tokens import revoke_tokens
from kb.errors import InvalidInput
from kb.models import Membership, Role, Space, User


@transaction.atomic
def set_membership(*, actor: Actor, space: Space, user: User, role: Role | None) -> None:
    """No role removes the member."""
    require_role(actor, space.pk, Role.MAINTAINER, "manage members")
    _change_role(actor, space, user, role)


@transaction.atomic
def leave_space(*, actor: Actor, space: Space) -> None:
    require_role(actor, space.pk, Role.READER, "leave it")
    _change_role(actor, space, require_person(actor, "leave a space"), None)


def _change_role(actor: Actor, space: Space, user: User, role: Role | None) -> None:
    lock_accounts()
    maintainers = space.memberships.filter(role=Role.MAINTAINER, user__is_active=True)
    is_last = list(maintainers.values_list("user_id", flat=True)[:2]) == [user.pk]
    # A site admin maintains every space, and so cannot be locked out of one.
    if is_last and role != Role.MAINTAINER and not actor.is_site_admin:
        raise InvalidInput("A space needs a maintainer. Make someone else one first.")
    if role is None:
        space.memberships.filter(user=user).delete()
        if not user.is_admin:
            revoke_tokens(actor, space.tokens.filter(user=user))
    else:
        Membership.objects.update_or_create(space=space, user=user, defaults={"role": role})
    revoke_unbacked_invitations(actor, user)
    record_event(actor, "membership.set", user, space_id=space.pk, role=role and int(role))
