"""Creating a space, and changing its settings."""

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from kb.access import Actor, require_role, require_site_admin
from kb.actions.audit import record_event
from kb.actions.contracts import (
    ContractChanged,
    add_kind,
    definition_digest,
    is_kind_in_use,
    own_definition,
    remove_contract,
    set_contract,
)
from kb.actions.memberships import leave_space, set_membership
from kb.actions.writing import lock_space
from kb.content import LONGEST_DESCRIPTION, one_line
from kb.errors import InvalidInput
from kb.jobs.queue import request_job
from kb.linking.repair import bind_red_links
from kb.models import Role, Space
from kb.search.languages import LANGUAGES
from kb.transcripts.uses import seal

# Programs import the actions on a space's contracts and members from here too.
__all__ = [
    "LONGEST_NAME",
    "ContractChanged",
    "SpaceExists",
    "add_kind",
    "create_space",
    "definition_digest",
    "is_kind_in_use",
    "leave_space",
    "own_definition",
    "remove_contract",
    "set_contract",
    "set_language",
    "set_membership",
    "set_outside_models",
    "set_private_transcripts",
    "update_space",
]

LONGEST_NAME = 60


class SpaceExists(InvalidInput):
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
