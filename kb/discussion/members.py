"""Who can be mentioned or notified in a space."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from kb.discussion.mentions import fold
from kb.models import Membership, User


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    email: str
    shares_name: bool

    @property
    def full_handle(self) -> str:
        return f"{self.name} ({self.email})"

    @property
    def handle(self) -> str:
        return self.full_handle if self.shares_name else self.name


def people_in(space_id: int) -> QuerySet[User]:
    """Site admins count, as they are maintainers of every space."""
    members = Membership.objects.filter(space_id=space_id).values("user_id")
    return User.objects.people().filter(Q(pk__in=members) | Q(is_admin=True), is_active=True)


def members_of(space_id: int) -> list[Member]:
    rows = list(people_in(space_id).order_by("name", "pk").values_list("pk", "name", "email"))
    names = Counter(fold(name) for _, name, _ in rows)
    return [Member(pk, name, email, names[fold(name)] > 1) for pk, name, email in rows]


def ids_by_handle(space_id: int) -> dict[str, int | None]:
    """None for a name that several members share."""
    members = members_of(space_id)
    by_name = {fold(member.name): None if member.shares_name else member.id for member in members}
    by_name.pop("", None)
    return by_name | {fold(member.full_handle): member.id for member in members}


def members_matching(space_id: int, typed: str) -> list[Member]:
    """Those whose name begins with `typed`, then those with a later word that does."""
    wanted = fold(typed) + " " * typed.endswith(" ")
    found = [member for member in members_of(space_id) if f" {wanted}" in f" {fold(member.handle)}"]
    return sorted(found, key=lambda member: not fold(member.handle).startswith(wanted))
