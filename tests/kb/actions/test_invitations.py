from functools import partial

import pytest
from django.utils import timezone

from kb.actions.accounts import operator
from kb.actions.invitations import (
    accept_invitation,
    find_invitation,
    issue_invitation,
    join_as_new_person,
    revoke_invitation,
)
from kb.actions.memberships import set_membership
from kb.actions.people import set_active, set_admin
from kb.actions.tokens import authenticate_token, issue_token
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.holders import holders_containing
from kb.models import Invitation, Role, User
from tests.team import PASSWORD, race, secret_of, site_admin


@pytest.fixture
def invite(maintainer, space):
    def issue(role=Role.EDITOR, actor=maintainer, **options):
        return secret_of(issue_invitation(actor=actor, space=space, role=role, **options))

    return issue


def join(secret, email="new@example.com", password=PASSWORD):
    return join_as_new_person(secret=secret, name="New", email=email, password=password)[0]


def test_it_admits_one_person_and_is_stored_as_a_hash(invite, space):
    secret = invite()
    user = join(secret, "New@Example.com")

    assert user.email == "new@example.com"
    assert list(user.memberships.values_list("space", "role")) == [(space.pk, Role.EDITOR)]
    assert holders_containing(secret) == []
    assert secret not in str(Invitation.objects.values().get())
    with pytest.raises(NotFound):
        join(secret, "other@example.com")


def test_it_raises_a_role_and_never_lowers_one(invite, reader, maintainer, space):
    secret = invite()
    accept_invitation(actor=maintainer, secret=secret)
    accept_invitation(actor=reader, secret=secret)

    roles = dict(space.memberships.values_list("user", "role"))
    assert roles == {maintainer.user.pk: Role.MAINTAINER, reader.user.pk: Role.EDITOR}


def test_it_expires_and_can_be_revoked(invite, maintainer, space):
    expired = invite()
    Invitation.objects.update(expires_at=timezone.now())
    revoked = invite()
    revoke_invitation(actor=maintainer, space=space, invitation_id=find_invitation(revoked).pk)

    for secret in (expired, revoked, "guess"):
        with pytest.raises(NotFound, match="used, has expired or was revoked"):
            join(secret)


def test_it_dies_for_good_with_its_issuers_right(invite, admin, make_member, space):
    demoted, switched_off = make_member(Role.MAINTAINER), make_member(Role.MAINTAINER)
    former_admin, _ = site_admin("Former"), site_admin()
    secrets = [invite(actor=issuer) for issuer in (demoted, switched_off, former_admin)]
    kept = invite()
    for has_right in (False, True):
        role = Role.MAINTAINER if has_right else Role.EDITOR
        set_membership(actor=admin, space=space, user=demoted.user, role=role)
        set_active(actor=admin, user_id=switched_off.user.pk, is_active=has_right)
        set_admin(actor=admin, user_id=former_admin.user.pk, is_admin=has_right)
        for secret in secrets:
            with pytest.raises(NotFound):
                find_invitation(secret)
    assert join(kept).name == "New"


def test_a_token_cannot_invite(invite, maintainer, space):
    token = authenticate_token(issue_token(actor=maintainer, space=space, role=Role.MAINTAINER))
    with pytest.raises(NotAllowed):
        invite(actor=token)


@pytest.mark.parametrize(
    "bad",
    [
        {"email": "Operator@lorewell.invalid"},
        {"email": "\N{KELVIN SIGN}im@example.com"},
        {"email": "MAINTAINER1@example.com"},
        {"email": "no address"},
        {"password": "password"},
    ],
)
def test_a_refused_newcomer_does_not_use_it_up(invite, bad):
    secret = invite()
    with pytest.raises(InvalidInput):
        join(secret, **bad)
    assert find_invitation(secret).uses == 0
    assert operator().user.is_operator


@pytest.mark.django_db(transaction=True)
def test_a_race_admits_no_more_than_it_says(invite):
    secret = invite(most_uses=2)
    assert race(*(partial(join, secret, f"new{n}@example.com") for n in range(6))) == 2
    assert User.objects.filter(name="New").count() == 2

    secret = invite(most_uses=9)
    assert race(*[partial(join, secret, "same@example.com")] * 4) == 1
