import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from kb.access import Actor
from kb.actions.audit import record_event
from kb.actions.tokens import hash_secret
from kb.errors import NotFound
from kb.locks import lock_for_transaction
from kb.models import SetupLink, User

SETUP_LINK_LIFE = timedelta(hours=24)


def operator() -> Actor:
    """Whoever can run commands on the server."""
    user, _ = User.objects.get_or_create(
        email="operator@lorewell.invalid",
        defaults={
            "name": "Operator",
            "password": make_password(None),
            "is_admin": True,
            "is_operator": True,
        },
    )
    return Actor(user)


def has_admin() -> bool:
    return User.objects.people().filter(is_admin=True).exists()


@transaction.atomic
def issue_setup_path() -> str | None:
    """A link that creates the first admin, replacing any earlier one."""
    if has_admin():
        return None
    secret = secrets.token_urlsafe(24)
    SetupLink.objects.all().delete()
    SetupLink.objects.create(
        secret_hash=hash_secret(secret), expires_at=timezone.now() + SETUP_LINK_LIFE
    )
    return reverse("setup", args=[secret])


def require_setup_link(secret: str) -> QuerySet[SetupLink]:
    links = SetupLink.objects.filter(secret_hash=hash_secret(secret), expires_at__gt=timezone.now())
    if has_admin() or not links.exists():
        raise NotFound("This link has been used or has expired.")
    return links


@transaction.atomic
def create_first_admin(*, secret: str, name: str, email: str, password: str) -> User:
    lock_for_transaction("first-admin")
    require_setup_link(secret).delete()
    user = User.objects.create(
        name=name, email=email.lower(), password=make_password(password), is_admin=True
    )
    record_event(Actor(user), "user.created", user, space_id=None)
    return user
