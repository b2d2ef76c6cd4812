from dataclasses import replace

import pytest

from kb.actions.identities import Claims, arrive
from kb.actions.invitations import issue_invitation
from kb.actions.people import forget_identity, set_active
from kb.actions.tokens import authenticate_token, issue_token
from kb.errors import LorewellError, NotAllowed
from kb.models import Role, User
from tests.team import PASSWORD, is_signed_in, with_password

STRANGER = Claims(
    issuer="https://id.example.com", subject="1", email="New@example.org", is_email_verified=True
)


def claims_of(actor, **changes):
    return replace(STRANGER, email=actor.user.email.upper(), **changes)


def test_an_account_is_matched_once_by_address_and_then_by_subject(editor):
    assert arrive(claims_of(editor)).user == editor.user
    assert arrive(replace(STRANGER, is_email_verified=False)).user == editor.user
    with pytest.raises(NotAllowed, match="no account here"):
        arrive(replace(STRANGER, issuer="https://other.example.com"))


def test_an_unverified_address_opens_nothing(editor):
    for claims in (claims_of(editor), STRANGER):
        with pytest.raises(NotAllowed, match="no verified e-mail"):
            arrive(replace(claims, is_email_verified=False), allowed_domains=["example.org"])


def test_an_address_given_to_someone_else_needs_an_admin(admin, editor):
    arrive(claims_of(editor))
    with pytest.raises(NotAllowed, match="another person"):
        arrive(claims_of(editor, subject="2"))
    forget_identity(actor=admin, user_id=editor.user.pk)
    assert arrive(claims_of(editor, subject="2")).user == editor.user


def test_an_allowed_domain_gives_an_account_and_nothing_else(space):
    for email in ("a@sub.example.org", "a@notexample.org", '"a@example.org"@example.net'):
        with pytest.raises(NotAllowed):
            arrive(replace(STRANGER, email=email), allowed_domains=["example.org"])
    user = arrive(replace(STRANGER, name="New\0\nComer"), allowed_domains=["example.org"]).user

    assert (user.name, user.email, user.is_admin) == ("New Comer", "new@example.org", False)
    assert not user.memberships.exists()
    assert not user.has_usable_password()


def test_an_invitation_admits_one_stranger(maintainer, space, other_space):
    issue_invitation(actor=maintainer, space=space, role=Role.READER)
    invitation_id = space.invitations.get().pk
    user = arrive(STRANGER, invitation_id=invitation_id).user

    assert list(user.memberships.values_list("space", "role")) == [(space.pk, Role.READER)]
    with pytest.raises(NotAllowed):
        arrive(replace(STRANGER, subject="2", email="b@example.org"), invitation_id=invitation_id)


def test_whoever_typed_the_address_in_first_is_shut_out(editor, space, browse):
    client = browse(with_password(editor))
    token = issue_token(actor=editor, space=space, role=Role.READER)
    arrival = arrive(claims_of(editor))

    assert arrival.lost_password
    assert not arrival.user.check_password(PASSWORD)
    assert not is_signed_in(client)
    assert authenticate_token(token) is None


def test_linking_while_signed_in_keeps_the_password(editor):
    with_password(editor)
    with pytest.raises(NotAllowed, match="another address"):
        arrive(STRANGER, allowed_domains=["example.org"], signed_in=editor.user)
    assert not User.objects.filter(email="new@example.org").exists()
    assert arrive(claims_of(editor), signed_in=editor.user).user.check_password(PASSWORD)


def test_neither_the_operator_nor_a_switched_off_account_arrives(admin, editor):
    arrive(claims_of(editor))
    set_active(actor=admin, user_id=editor.user.pk, is_active=False)
    for claims in (claims_of(editor), claims_of(admin, subject="2")):
        with pytest.raises(LorewellError):
            arrive(claims, allowed_domains=["lorewell.invalid"])
