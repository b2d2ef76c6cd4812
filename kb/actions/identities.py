"""Deciding who someone from the OpenID Connect provider is here, and whether they get in."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from kb.access import Actor
from kb.actions.accounts import LONGEST_NAME, clean_email, create_account, lock_accounts
from kb.actions.audit import record_event
from kb.actions.invitations import admit, usable_invitation
from kb.actions.people import confirm_email
from kb.errors import NotAllowed, NotFound
from kb.models import Identity, Invitation, Space, User


@dataclass(frozen=True, kw_only=True)
class Claims:
    """What the provider says of someone."""

    issuer: str
    subject: str
    email: str = ""
    is_email_verified: bool = False
    name: str = ""


@dataclass(frozen=True)
class Arrival:
    user: User
    joined: Space | None
    # The account's password and tokens were made before anyone had proved its address.
    lost_password: bool


@transaction.atomic
def arrive(
    claims: Claims,
    *,
    allowed_domains: Collection[str] = (),
    invitation_id: str | None = None,
    signed_in: User | None = None,
) -> Arrival:
    lock_accounts()
    invitation = None
    with suppress(NotFound):
        invitation = usable_invitation(invitation_id) if invitation_id else None
    is_linked = Identity.objects.filter(issuer=claims.issuer, subject=claims.subject)
    linked = User.objects.people().filter(identities__in=is_linked).first()
    user = linked or _by_email(claims, allowed_domains, invitation)
    if signed_in and signed_in != user:
        raise NotAllowed("The provider knows you by another address than this account's.")
    if not user.is_active:
        raise NotAllowed("This account is switched off. A site admin can switch it back on.")
    lost_password = not linked and _link(user, claims, is_signed_in=signed_in is not None)
    return Arrival(user, admit(user, invitation) if invitation else None, lost_password)


def _by_email(claims: Claims, domains: Collection[str], invitation: Invitation | None) -> User:
    if not (claims.email and claims.is_email_verified):
        raise NotAllowed("The provider gave no verified e-mail address. Verify yours there first.")
    email = clean_email(claims.email)
    if user := User.objects.people().filter(email=email).first():
        return user
    if invitation is None and email.rpartition("@")[2] not in domains:
        raise NotAllowed(f"{email} has no account here. Ask a maintainer for an invitation link.")
    name = " ".join("".join(c if c.isprintable() else " " for c in claims.name).split())
    name = name or email.partition("@")[0]
    return create_account(name=name[:LONGEST_NAME], email=email, is_email_confirmed=True)


def _link(user: User, claims: Claims, *, is_signed_in: bool) -> bool:
    # Providers give a leaver's address to a newcomer, but never their subject.
    if user.identities.filter(issuer=claims.issuer).exists():
        raise NotAllowed(
            "The account with this address is linked to another person at the provider. "
            "A site admin can unlink it."
        )
    Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
    record_event(Actor(user), "identity.linked", user, space_id=None)
    if is_signed_in:
        # They hold both the account and its address, so there is nobody to shut out.
        user.is_email_confirmed = True
        user.save(update_fields=["is_email_confirmed"])
    return confirm_email(Actor(user), user)
