"""Finding a space's items, and the people who can own one."""

from django.db.models import F, Q, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from kb.access import Actor, get_artifact
from kb.errors import InvalidInput
from kb.models import Artifact, Membership, User
from kb.models.artifacts import LIVE, ArtifactQuerySet
from kb.workshop.items import CLOSED, KIND, LIFETIME, OPEN_STATES, TYPES, Item

IS_CLOSED = Q(fields__contains={"state": CLOSED})
IS_UNDER_WAY = Q(status__in=LIVE) & ~IS_CLOSED
IS_EXPIRED = ~Q(status__in=LIVE) & ~IS_CLOSED


def get_item(actor: Actor, item_id: str) -> Item:
    page = get_artifact(actor, item_id)
    if actor.is_agent and page.approved_id:
        raise InvalidInput("That page is not a workshop item.")
    return as_item(page)


def as_item(page: Artifact) -> Item:
    if page.kind != KIND:
        raise InvalidInput("That page is not a workshop item.")
    return Item(page)


def items_of(actor: Actor, space_id: int) -> ArtifactQuerySet:
    items = Artifact.objects.visible_to(actor).filter(space_id=space_id, kind=KIND).defer("body")
    # An approved page stays in the library for agents, whatever a waiting edit makes of it.
    return items.filter(approved=None) if actor.is_agent else items


def has_state(state: str) -> Q:
    return _has_choice("state", state, (*OPEN_STATES, CLOSED))


def has_type(item_type: str) -> Q:
    return _has_choice("type", item_type, TYPES)


def soonest_to_expire(items: ArtifactQuerySet) -> ArtifactQuerySet:
    # Compared as text, since casting a date that is not one would fail the whole query.
    default = Cast(F("updated_at") + LIFETIME, TextField())
    return items.order_by(Coalesce(KT("fields__expires"), default, output_field=TextField()), "pk")


def possible_owners(actor: Actor, space_id: int, *, present_id: int | None = None) -> list[User]:
    """The members, with the actor and the present owner: a site admin need not be a member."""
    members = Membership.objects.filter(space_id=space_id).values("user_id")
    known = [actor.user.pk if actor.user else None, present_id]
    people = User.objects.filter(Q(pk__in=members, is_active=True) | Q(pk__in=known))
    return list(people.order_by("name", "pk"))


def _has_choice(name: str, value: str, choices: tuple[str, ...]) -> Q:
    """The first choice stands in for a missing or unknown value, as it does in `Item`."""
    if value != choices[0]:
        return Q(fields__contains={name: value})
    return Q(*(~Q(fields__contains={name: other}) for other in choices[1:]))
