import re
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from kb.access import Actor, get_visible, require_role, require_site_admin
from kb.actions.accounts import lock_accounts, require_person
from kb.actions.audit import record_event
from kb.actions.invitations import revoke_unbacked_invitations
from kb.actions.tokens import revoke_tokens
from kb.actions.writing import lock_space
from kb.content import LONGEST_DESCRIPTION, one_line
from kb.contracts.definitions import builtin_contracts, check_definition, contracts_of
from kb.errors import InvalidInput
from kb.jobs.queue import request_job
from kb.json_text import json_digest
from kb.linking.repair import bind_red_links
from kb.models import Membership, Revision, Role, Space, SpaceContract, User
from kb.models.base import new_id
from kb.search.languages import LANGUAGES
from kb.transcripts.uses import seal

LONGEST_NAME = 60


class SpaceExists(InvalidInput):
    pass


class ContractChanged(InvalidInput):
    pass


@transaction.atomic
def create_space(
    *, actor: Actor, name: str, description: str = "", is_sample: bool = False
) -> Space:
    # Being told that a name is taken reveals a space, so only those who see them all may ask.
    require_site_admin(actor, "create a space")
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
def update_space(
    *, actor: Actor, space: Space, name: str, description: str, needs_second_person: bool
) -> None:
    """The slug stays as it is, so that no link or command breaks."""
    require_role(actor, space.pk, Role.MAINTAINER, "change its settings")
    name = one_line(name, "A space's name", LONGEST_NAME)
    if not slugify(name, allow_unicode=True):
        raise InvalidInput("A space's name needs at least one letter or digit.")
    space.description = one_line(description, "The description", LONGEST_DESCRIPTION)
    lock_space(space.pk)
    space.name, space.needs_second_person = name, needs_second_person
    space.save(update_fields=["name", "description", "needs_second_person"])
    record_event(
        actor, "space.updated", space, space_id=space.pk, needs_second_person=needs_second_person
    )


@transaction.atomic
def set_language(*, actor: Actor, space: Space, language: str) -> None:
    """Its pages are indexed again in the background."""
    require_role(actor, space.pk, Role.MAINTAINER, "change its settings")
    language = language.strip().lower()
    if language not in LANGUAGES:
        raise InvalidInput(f"There is no such language; use one of {', '.join(LANGUAGES)}.")
    if language == space.language:
        return
    lock_space(space.pk)
    space.language = language
    space.save(update_fields=["language"])
    record_event(actor, "space.updated", space, space_id=space.pk, language=language)
    request_job(kind="reindex", space=space, requested_by=actor.user, unless_queued=True)


@transaction.atomic
def set_outside_models(*, actor: Actor, space: Space, are_allowed: bool) -> None:
    require_role(actor, space.pk, Role.MAINTAINER, "change its settings")
    if are_allowed == space.allows_outside_models:
        return
    lock_space(space.pk)
    space.allows_outside_models = are_allowed
    space.save(update_fields=["allows_outside_models"])
    record_event(actor, "space.updated", space, space_id=space.pk, outside_models=are_allowed)


@transaction.atomic
def set_private_transcripts(*, actor: Actor, space: Space, are_private: bool) -> None:
    require_role(actor, space.pk, Role.MAINTAINER, "change its settings")
    if are_private == space.has_private_transcripts:
        return
    lock_space(space.pk)
    space.has_private_transcripts = are_private
    space.save(update_fields=["has_private_transcripts"])
    if are_private:
        seal(space.pk)
    else:
        bind_red_links(space.pk)
    record_event(actor, "space.updated", space, space_id=space.pk, private_transcripts=are_private)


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
    if not (label := one_line(label, "A kind's name", LONGEST_NAME)):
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
