"""What site admins do to accounts."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet

from kb.access import Actor, get_visible, require_site_admin
from kb.actions.accounts import clean_email, create_account, lock_accounts
from kb.actions.audit import record_event
from kb.actions.invitations import revoke_invitations, revoke_unbacked_invitations
from kb.actions.tokens import revoke_tokens
from kb.errors import InvalidInput
from kb.models import PasswordLink, User


@dataclass(frozen=True)
class EnsuredAdmin:
    user: User
    is_new: bool
    lost_access: bool


def people_for(actor: Actor) -> QuerySet[User]:
    """Every account. Only site admins may learn who has one."""
    require_site_admin(actor, "manage accounts")
    return User.objects.people()


def get_person(actor: Actor, user_id: int) -> User:
    return get_visible(people_for(actor), "account", pk=user_id)


@transaction.atomic
def set_admin(*, actor: Actor, user_id: int, is_admin: bool) -> User:
    lock_accounts()
    user = get_person(actor, user_id)
    if user.is_admin == is_admin:
        return user
    _keep_an_admin_besides(user)
    user.is_admin = is_admin
    user.save(update_fields=["is_admin"])
    if not is_admin:
        revoke_unbacked_invitations(actor, user)
        PasswordLink.objects.filter(issuer=user).delete()
    record_event(actor, "user.admin_set", user, space_id=None, is_admin=is_admin)
    return user


@transaction.atomic
def set_active(*, actor: Actor, user_id: int, is_active: bool) -> User:
    """An account that is switched off keeps its memberships and its name on its work."""
    lock_accounts()
    user = get_person(actor, user_id)
    if user.is_active == is_active:
        return user
    _keep_an_admin_besides(user)
    user.is_active = is_active
    user.save(update_fields=["is_active"])
    if not is_active:
        end_access(actor, user)
    record_event(actor, "user.active_set", user, space_id=None, is_active=is_active)
    return user


@transaction.atomic
def forget_identity(*, actor: Actor, user_id: int) -> User:
    """The next single sign-on with this account's verified address links to it afresh."""
    lock_accounts()
    user = get_person(actor, user_id)
    user.identities.all().delete()
    record_event(actor, "identity.forgotten", user, space_id=None)
    return user


@transaction.atomic
def ensure_admin(*, actor: Actor, email: str, name: str = "") -> EnsuredAdmin:
    """Makes the account with that address an active admin, creating it if need be."""
    lock_accounts()
    email = clean_email(email)
    user = people_for(actor).filter(email=email).first()
    is_new = user is None
    if user is None:
        name = name or email.partition("@")[0][:150]
        user = create_account(name=name, email=email, is_email_confirmed=True, creator=actor)
    lost_access = confirm_email(actor, user)
    set_active(actor=actor, user_id=user.pk, is_active=True)
    return EnsuredAdmin(set_admin(actor=actor, user_id=user.pk, is_admin=True), is_new, lost_access)


def confirm_email(actor: Actor, user: User) -> bool:
    """Hands the account to the address's owner. Returns whether that shut anyone else out.

    Whoever typed the address in may have been someone else, waiting for its owner to arrive.
    """
    if user.is_email_confirmed:
        return False
    user.is_email_confirmed = True
    user.set_unusable_password()
    user.save(update_fields=["is_email_confirmed", "password"])
    end_access(actor, user)
    record_event(actor, "user.email_confirmed", user, space_id=None)
    return True


def end_access(actor: Actor, user: User) -> None:
    """Ends the account's sessions, tokens and links for good."""
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    user.refresh_from_db(fields=["session_epoch"])
    revoke_tokens(actor, user.tokens.all())
    revoke_invitations(actor, user.invitations.all())
    user.password_links.all().delete()
    PasswordLink.objects.filter(issuer=user).delete()


def _keep_an_admin_besides(user: User) -> None:
    admins = User.objects.people().filter(is_admin=True, is_active=True)
    if user.is_admin and user.is_active and not admins.exclude(pk=user.pk).exists():
        raise InvalidInput("This is the last site admin. Make someone else an admin first.")
