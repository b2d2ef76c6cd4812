"""Changing a password, and the one-time links that reset one."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from kb.access import Actor
from kb.actions.accounts import hash_password, lock_accounts, require_person
from kb.actions.audit import record_event
from kb.actions.people import confirm_email, get_person
from kb.actions.tokens import hash_secret
from kb.errors import InvalidInput, NotFound
from kb.models import PasswordLink, User

MAILED_LINK_LIFE = timedelta(hours=1)
HANDED_LINK_LIFE = timedelta(hours=24)


@transaction.atomic
def change_password(*, actor: Actor, current: str, new: str) -> None:
    user = require_person(actor, "change a password")
    if not user.check_password(current):
        raise InvalidInput("That is not your current password.")
    _store_password(user, hash_password(new), "password.changed")


@transaction.atomic
def issue_password_link(*, actor: Actor, user_id: int) -> str:
    """Returns the link's path, for a site admin to hand over. It replaces any earlier one."""
    lock_accounts()
    user = get_person(actor, user_id)
    if not user.is_active:
        raise InvalidInput("This account is switched off. Switch it on first.")
    user.password_links.all().delete()
    return _issue(actor, user, HANDED_LINK_LIFE)


@transaction.atomic
def request_password_link(*, email: str) -> str | None:
    """The path to mail to that address, and to show to nobody. None if it has no account."""
    lock_accounts()
    user = User.objects.people().filter(email=email.lower(), is_active=True).first()
    return _issue(Actor(None), user, MAILED_LINK_LIFE) if user else None


def find_password_link(secret: str) -> PasswordLink:
    links = PasswordLink.objects.filter(
        secret_hash=hash_secret(secret), expires_at__gt=timezone.now(), user__is_active=True
    )
    if link := links.select_related("user").first():
        return link
    raise NotFound("This link has been used or has expired. Ask for a new one.")


@transaction.atomic
def reset_password(*, secret: str, password: str) -> User:
    hashed = hash_password(password)
    lock_accounts()
    link = find_password_link(secret)
    if link.issuer_id is None:
        confirm_email(Actor(link.user), link.user)
    _store_password(link.user, hashed, "password.reset")
    return link.user


def _issue(actor: Actor, user: User, life: timedelta) -> str:
    now, secret = timezone.now(), secrets.token_urlsafe(24)
    PasswordLink.objects.filter(expires_at__lte=now).delete()
    PasswordLink.objects.create(
        user=user, issuer=actor.user, secret_hash=hash_secret(secret), expires_at=now + life
    )
    record_event(actor, "password.link_issued", user, space_id=None)
    return reverse("set-password", args=[secret])


def _store_password(user: User, hashed: str, event: str) -> None:
    """Sessions are signed with the password's hash, so this ends them."""
    user.password = hashed
    user.save(update_fields=["password"])
    user.password_links.all().delete()
    record_event(Actor(user), event, user, space_id=None)
