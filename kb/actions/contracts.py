"""A space's own kinds, and what it adds to the built-in ones."""

import re
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from kb.access import Actor, get_visible, require_role
from kb.actions.audit import record_event
from kb.actions.writing import lock_space
from kb.content import one_line
from kb.contracts.definitions import builtin_contracts, check_definition, contracts_of
from kb.errors import InvalidInput
from kb.json_text import json_digest
from kb.models import Revision, Role, Space, SpaceContract
from kb.models.base import new_id

LONGEST_LABEL = 60


class ContractChanged(InvalidInput):
    pass


@transaction.atomic
def set_contract(
    *, actor: Actor, space: Space, kind: str, definition: Any, based_on: str | None = None
) -> None:
    """Tighten a built-in kind, or add one. `based_on` is the digest of what was edited."""
    require_role(actor, space.pk, Role.MAINTAINER, "change contracts")
    if not re.fullmatch(r"[a-z][a-z0-9-]{1,39}", kind):
        raise InvalidInput("A kind's name is 2 to 40 lower-case letters, digits or hyphens.")
    check_definition(definition)
    lock_space(space.pk)
    if based_on is not None and based_on != definition_digest(own_definition(space, kind)):
        raise ContractChanged("Someone else changed this contract while you were editing it.")
    contract, _ = SpaceContract.objects.update_or_create(
        space=space, kind=kind, defaults={"definition": definition}
    )
    record_event(actor, "contract.set", contract, space_id=space.pk)


@transaction.atomic
def add_kind(*, actor: Actor, space: Space, label: str) -> str:
    """Returns the name that pages and the API know it by."""
    require_role(actor, space.pk, Role.MAINTAINER, "change contracts")
    if not (label := one_line(label, "A kind's name", LONGEST_LABEL)):
        raise InvalidInput("A kind needs a name.")
    kind = slugify(label).replace("_", "-")[:40]
    if not re.fullmatch(r"[a-z].+", kind):
        kind = f"kind-{new_id()[:6]}"
    lock_space(space.pk)
    contracts = contracts_of(space.pk)
    if kind in contracts or label.casefold() in {c.label.casefold() for c in contracts.values()}:
        raise InvalidInput(f"There is already a kind called “{label}”.")
    set_contract(actor=actor, space=space, kind=kind, definition={"label": label})
    return kind


@transaction.atomic
def remove_contract(*, actor: Actor, space: Space, kind: str) -> None:
    """Resets a built-in kind, or removes one of the space's own."""
    require_role(actor, space.pk, Role.MAINTAINER, "change contracts")
    lock_space(space.pk)
    contract = get_visible(space.contracts.all(), "contract", kind=kind)
    if kind not in builtin_contracts() and is_kind_in_use(space, kind):
        raise InvalidInput("This kind cannot be removed while a page, or its history, has it.")
    record_event(actor, "contract.removed", contract, space_id=space.pk)
    contract.delete()


def is_kind_in_use(space: Space, kind: str) -> bool:
    # An undo or a restore can bring back any revision, and it must find its contract.
    return Revision.objects.filter(artifact__space=space, kind=kind).exists()


def own_definition(space: Space, kind: str) -> dict[str, Any]:
    return space.contracts.filter(kind=kind).values_list("definition", flat=True).first() or {}


def definition_digest(definition: dict[str, Any]) -> str:
    return json_digest(definition)
