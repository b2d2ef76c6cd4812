import re
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from kb.access import Actor, require_role
from kb.actions.audit import record_event
from kb.content import LONGEST_DESCRIPTION, one_line
from kb.contracts.definitions import check_definition
from kb.errors import InvalidInput, NotAllowed
from kb.models import Membership, Role, Space, SpaceContract, User

LONGEST_NAME = 60


class SpaceExists(InvalidInput):
    pass


@transaction.atomic
def create_space(
    *, actor: Actor, name: str, description: str = "", is_sample: bool = False
) -> Space:
    # Being told that a name is taken reveals a space, so only those who see them all may ask.
    if not actor.is_site_admin:
        raise NotAllowed("Only a site admin can create a space.")
    name = one_line(name, "A space's name", LONGEST_NAME)
    slug = slugify(name, allow_unicode=True)[:LONGEST_NAME]
    if not slug:
        raise InvalidInput("A space's name needs at least one letter or digit.")
    description = one_line(description, "The description", LONGEST_DESCRIPTION)
    try:
        with transaction.atomic():
            space = Space.objects.create(
                slug=slug, name=name, description=description, is_sample=is_sample
            )
    except IntegrityError:
        raise SpaceExists(f"There is already a space called {slug!r}.") from None
    record_event(actor, "space.created", space, space_id=space.pk)
    return space


@transaction.atomic
def set_membership(*, actor: Actor, space: Space, user: User, role: Role | None) -> None:
    """No role removes the member."""
    require_role(actor, space.pk, Role.MAINTAINER, "manage members")
    if role is None:
        space.memberships.filter(user=user).delete()
    else:
        Membership.objects.update_or_create(space=space, user=user, defaults={"role": role})
    record_event(actor, "membership.set", user, space_id=space.pk, role=role and int(role))


@transaction.atomic
def set_contract(*, actor: Actor, space: Space, kind: str, definition: Any) -> None:
    """Tighten a built-in kind, or add one."""
    require_role(actor, space.pk, Role.MAINTAINER, "change contracts")
    if not re.fullmatch(r"[a-z][a-z0-9-]{1,39}", kind):
        raise InvalidInput("A kind's name is 2 to 40 lower-case letters, digits or hyphens.")
    check_definition(definition)
    contract, _ = SpaceContract.objects.update_or_create(
        space=space, kind=kind, defaults={"definition": definition}
    )
    record_event(actor, "contract.set", contract, space_id=space.pk)
