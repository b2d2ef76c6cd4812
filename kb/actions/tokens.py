import hashlib
import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from kb.access import Actor, get_visible, require_role
from kb.actions.audit import record_event
from kb.content import one_line
from kb.errors import InvalidInput, NotAllowed
from kb.models import Role, Space, Token

TOKEN_PREFIX = "lwt_"
_LAST_USE_PRECISION = timedelta(minutes=5)


def hash_secret(secret: str) -> str:
    # These secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def issue_token(
    *,
    actor: Actor,
    space: Space,
    role: Role,
    is_agent: bool = False,
    name: str = "",
    expires_at: datetime | None = None,
) -> str:
    """Returns the secret, which is not stored."""
    require_role(actor, space.pk, role, "issue such a token")
    if actor.user is None or actor.token is not None:
        raise NotAllowed("A token cannot issue another.")
    if expires_at is not None and expires_at <= timezone.now():
        raise InvalidInput("A token's expiry must lie in the future.")
    secret = TOKEN_PREFIX + secrets.token_hex(24)
    token = Token.objects.create(
        user=actor.user,
        space=space,
        role=role,
        is_agent=is_agent,
        name=one_line(name, "A token's name", 100),
        secret_hash=hash_secret(secret),
        expires_at=expires_at,
    )
    record_event(actor, "token.issued", token, space_id=space.pk, role=int(role))
    return secret


@transaction.atomic
def revoke_token(*, actor: Actor, token_id: str) -> None:
    tokens = Token.objects.all() if actor.is_site_admin else Token.objects.filter(user=actor.user)
    if actor.token:
        # A token may give itself up, but has no say over its owner's others.
        tokens = tokens.filter(pk=actor.token.pk)
    _revoke_one(actor, tokens, token_id)


@transaction.atomic
def revoke_space_token(*, actor: Actor, space: Space, token_id: str) -> None:
    """Anyone's token for this space."""
    require_role(actor, space.pk, Role.MAINTAINER, "revoke other people's tokens")
    if actor.token:
        raise NotAllowed("A token cannot revoke another.")
    _revoke_one(actor, space.tokens.all(), token_id)


def _revoke_one(actor: Actor, tokens: QuerySet[Token], token_id: str) -> None:
    revoke_tokens(actor, tokens.filter(pk=get_visible(tokens, "token", pk=token_id).pk))


def revoke_tokens(actor: Actor, tokens: QuerySet[Token]) -> None:
    """For actions that have checked the actor's right to."""
    for token in tokens.filter(revoked_at=None):
        token.revoked_at = timezone.now()
        token.save(update_fields=["revoked_at"])
        record_event(actor, "token.revoked", token, space_id=token.space_id)


def authenticate_token(secret: str) -> Actor | None:
    now = timezone.now()
    token = (
        Token.objects.live()
        .filter(secret_hash=hash_secret(secret), user__is_active=True)
        .select_related("user")
        .first()
    )
    if token is None:
        return None
    if token.last_used_at is None or token.last_used_at < now - _LAST_USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return Actor.for_token(token)
