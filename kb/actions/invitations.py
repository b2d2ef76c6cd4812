"""Joining a space. Maintainers invite by link, so they never look anyone up."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from kb.access import Actor, get_visible, require_role
from kb.actions.accounts import create_account, lock_accounts, require_person
from kb.actions.audit import record_event
from kb.actions.tokens import hash_secret
from kb.content import one_line
from kb.errors import InvalidInput, NotFound
from kb.models import Invitation, Membership, Role, Space, User

MOST_DAYS = 30
MOST_USES = 100
LONGEST_NOTE = 100


@transaction.atomic
def issue_invitation(
    *, actor: Actor, space: Space, role: Role, days: int = 7, most_uses: int = 1, note: str = ""
) -> str:
    """Returns the link's path, which is not stored."""
    require_role(actor, space.pk, Role.MAINTAINER, "invite people")
    issuer = require_person(actor, "invite people")
    if not 1 <= days <= MOST_DAYS:
        raise InvalidInput(f"An invitation lasts from 1 to {MOST_DAYS} days.")
    if not 1 <= most_uses <= MOST_USES:
        raise InvalidInput(f"An invitation admits from 1 to {MOST_USES} people.")
    secret = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        space=space,
        issuer=issuer,
        role=role,
        note=one_line(note, "The note", LONGEST_NOTE),
        secret_hash=hash_secret(secret),
        most_uses=most_uses,
        expires_at=timezone.now() + timedelta(days=days),
    )
    record_event(actor, "invitation.issued", invitation, space_id=space.pk, role=int(role))
    return reverse("join", args=[secret])


@transaction.atomic
def revoke_invitation(*, actor: Actor, space: Space, invitation_id: str) -> None:
    require_role(actor, space.pk, Role.MAINTAINER, "revoke invitations")
    lock_accounts()
    invitation = get_visible(space.invitations.all(), "invitation", pk=invitation_id)
    revoke_invitations(actor, space.invitations.filter(pk=invitation.pk))


def revoke_invitations(actor: Actor, invitations: QuerySet[Invitation]) -> None:
    """For actions that have checked the actor's right to."""
    for invitation in invitations.filter(revoked_at=None):
        invitation.revoked_at = timezone.now()
        invitation.save(update_fields=["revoked_at"])
        record_event(actor, "invitation.revoked", invitation, space_id=invitation.space_id)


def revoke_unbacked_invitations(actor: Actor, issuer: User) -> None:
    """So that giving the issuer their right back does not revive the links."""
    issued = issuer.invitations.filter(expires_at__gt=timezone.now())
    revoke_invitations(actor, issued.exclude(pk__in=issuer.invitations.usable()))


def find_invitation(secret: str) -> Invitation:
    return _usable(secret_hash=hash_secret(secret))


def usable_invitation(invitation_id: str) -> Invitation:
    return _usable(pk=invitation_id)


@transaction.atomic
def accept_invitation(*, actor: Actor, secret: str) -> Space:
    lock_accounts()
    return admit(require_person(actor, "accept an invitation"), find_invitation(secret))


@transaction.atomic
def join_as_new_person(
    *, secret: str, name: str, email: str, password: str, is_email_confirmed: bool = False
) -> tuple[User, Space]:
    lock_accounts()
    invitation = find_invitation(secret)
    user = create_account(
        name=name, email=email, password=password, is_email_confirmed=is_email_confirmed
    )
    return user, admit(user, invitation)


def admit(user: User, invitation: Invitation) -> Space:
    """Under `lock_accounts`. Someone who holds the role already does not use the link up."""
    space, role = invitation.space, invitation.role
    if not space.memberships.filter(user=user, role__gte=role).exists():
        Membership.objects.update_or_create(space=space, user=user, defaults={"role": role})
        invitation.uses += 1
        invitation.save(update_fields=["uses"])
        details: dict[str, int | str] = {"role": role, "invitation": invitation.pk}
        record_event(Actor(user), "membership.set", user, space_id=space.pk, **details)
    return space


def _usable(**lookup: str) -> Invitation:
    invitations = Invitation.objects.usable().select_related("space", "issuer")
    if invitation := invitations.filter(**lookup).first():
        return invitation
    raise NotFound("This invitation has been used, has expired or was revoked. Ask for a new one.")
