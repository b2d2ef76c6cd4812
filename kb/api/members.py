"""Who has access to a space. Letting someone new in takes a person who is signed in."""

from datetime import datetime
from typing import Any, Literal

from ninja import Query, Router, Schema, Status

from kb.access import Actor, get_space, get_visible, require_role
from kb.actions.invitations import revoke_invitation
from kb.actions.memberships import set_membership
from kb.actions.tokens import revoke_token
from kb.api.base import PROBLEMS, ApiRequest, Problem, Strict
from kb.api.paging import Page, Paging
from kb.errors import NotAllowed
from kb.models import Invitation, Membership, Role, Space, Token

router = Router(tags=["members"])

RoleName = Literal["reader", "contributor", "editor", "maintainer"]
_GONE = {204: None, PROBLEMS: Problem}


class Member(Schema):
    id: int
    name: str
    email: str
    role: RoleName
    is_active: bool


class NewRole(Strict):
    role: RoleName


class InvitationOut(Schema):
    id: str
    note: str
    role: RoleName
    issuer: str
    uses: int
    most_uses: int
    expires_at: datetime


class TokenOut(Schema):
    id: str
    name: str
    owner: str
    role: RoleName
    is_agent: bool
    is_this_one: bool
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None


@router.get("/spaces/{space}/members", response={200: Page[Member], PROBLEMS: Problem})
def list_members(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    memberships = get_space(request.auth, space).memberships.select_related("user")
    return paging.of(memberships.order_by("-role", "user__name", "pk"), _member)


@router.put("/spaces/{space}/members/{int:member_id}", response={200: Member, PROBLEMS: Problem})
def change_role(request: ApiRequest, space: str, member_id: int, body: NewRole) -> dict[str, Any]:
    found, role = get_space(request.auth, space), Role[body.role.upper()]
    membership = _membership(found, member_id)
    set_membership(actor=request.auth, space=found, user=membership.user, role=role)
    return _member(membership) | {"role": body.role}


@router.delete("/spaces/{space}/members/{int:member_id}", response=_GONE)
def remove_member(request: ApiRequest, space: str, member_id: int) -> Status[None]:
    found = get_space(request.auth, space)
    user = _membership(found, member_id).user
    set_membership(actor=request.auth, space=found, user=user, role=None)
    return Status(204, None)


@router.get("/spaces/{space}/invitations", response={200: Page[InvitationOut], PROBLEMS: Problem})
def list_invitations(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    """Those that can still be used. Their links are not stored."""
    actor = request.auth
    found = get_space(actor, space)
    require_role(actor, found.pk, Role.MAINTAINER, "see invitations")
    usable = Invitation.objects.visible_to(actor).usable().filter(space=found)
    return paging.of(usable.select_related("issuer").order_by("-created_at", "pk"), _invitation)


@router.delete("/spaces/{space}/invitations/{invitation_id}", response=_GONE)
def withdraw_invitation(request: ApiRequest, space: str, invitation_id: str) -> Status[None]:
    found = get_space(request.auth, space)
    revoke_invitation(actor=request.auth, space=found, invitation_id=invitation_id)
    return Status(204, None)


@router.get("/spaces/{space}/tokens", response={200: Page[TokenOut], PROBLEMS: Problem})
def list_tokens(request: ApiRequest, space: str, paging: Query[Paging]) -> dict[str, Any]:
    """A maintainer's token lists all that are live. Any other lists only itself."""
    actor = request.auth
    found = get_space(actor, space)
    tokens = Token.objects.visible_to(actor).live().filter(space=found).select_related("user")
    if not actor.has_role(found.pk, Role.MAINTAINER):
        tokens = tokens.filter(pk=_own_id(actor))
    return paging.of(tokens.order_by("-created_at", "pk"), lambda token: _token(actor, token))


@router.delete("/spaces/{space}/tokens/{token_id}", response=_GONE)
def give_up_token(request: ApiRequest, space: str, token_id: str) -> Status[None]:
    """A token can revoke only itself."""
    actor = request.auth
    get_space(actor, space)
    if token_id != _own_id(actor):
        raise NotAllowed("A token cannot revoke another; a person who is signed in must.")
    revoke_token(actor=actor, token_id=token_id)
    return Status(204, None)


def _own_id(actor: Actor) -> str:
    assert actor.token
    return actor.token.pk


def _membership(space: Space, user_id: int) -> Membership:
    return get_visible(space.memberships.select_related("user"), "member", user_id=user_id)


def _member(membership: Membership) -> dict[str, Any]:
    same = ("id", "name", "email", "is_active")
    return {name: getattr(membership.user, name) for name in same} | _role(membership.role)


def _invitation(invitation: Invitation) -> dict[str, Any]:
    same = ("id", "note", "uses", "most_uses", "expires_at")
    others = {"issuer": invitation.issuer.name, **_role(invitation.role)}
    return {name: getattr(invitation, name) for name in same} | others


def _token(actor: Actor, token: Token) -> dict[str, Any]:
    same = ("id", "name", "is_agent", "created_at", "expires_at", "last_used_at")
    others = {"owner": token.user.name, "is_this_one": token == actor.token, **_role(token.role)}
    return {name: getattr(token, name) for name in same} | others


def _role(role: int) -> dict[str, str]:
    return {"role": Role(role).name.lower()}
