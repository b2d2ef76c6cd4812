"""What belongs to no space: accounts, passwords, inboxes and tokens."""

from contextlib import suppress

import pytest
from django.utils import timezone

from kb.actions import (
    accounts,
    invitations,
    memberships,
    notifications,
    passwords,
    people,
    spaces,
    tokens,
)
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.models import Notification, Role, Token
from tests.kb.actions.permissions import PEOPLE, outcome


def test_only_a_site_admin_creates_a_space(maintainer):
    with pytest.raises(NotAllowed):
        spaces.create_space(actor=maintainer, name="Mine")


def test_only_a_site_admin_in_person_manages_accounts(actors, world, admin):
    secret = tokens.issue_token(actor=admin, space=world.space, role=Role.MAINTAINER)
    everyone = actors | {"admin": admin, "admin's token": tokens.authenticate_token(secret)}
    for action in [
        lambda a, w: people.set_admin(actor=a, user_id=w.user.pk, is_admin=True),
        lambda a, w: people.set_active(actor=a, user_id=w.user.pk, is_active=False),
        lambda a, w: people.forget_identity(actor=a, user_id=w.user.pk),
        lambda a, w: people.ensure_admin(actor=a, email=w.user.email),
        lambda a, w: passwords.issue_password_link(actor=a, user_id=w.user.pk),
    ]:
        found = {who: outcome(action, actor, world) for who, actor in everyone.items()}
        assert found == dict.fromkeys(everyone, NotAllowed) | {"admin": None}


def test_only_a_person_acts_on_their_own_account(actors, world, admin):
    path = invitations.issue_invitation(actor=admin, space=world.space, role=Role.READER)
    secret = path.rpartition("/")[2]
    people_in_person = PEOPLE | {"reader", "outsider"}
    for action in [
        lambda a, w: accounts.rename_account(actor=a, name="Renamed"),
        lambda a, w: invitations.accept_invitation(actor=a, secret=secret),
        lambda a, w: notifications.mark_all_read(actor=a, until=timezone.now()),
    ]:
        allowed = {who for who, actor in actors.items() if outcome(action, actor, world) is None}
        assert allowed == people_in_person


def test_only_its_owner_changes_a_password_or_reads_an_inbox_entry(actors, world, admin):
    editor = actors["editor"].user
    editor.set_password("the old password")
    notifications.notify(kind="assigned", artifact=world.note, user_ids=[editor.pk], actor=admin)
    entry = Notification.objects.get(user=editor)
    for action in [
        lambda a, w: notifications.mark_read(actor=a, notification_id=entry.pk),
        lambda a, w: passwords.change_password(
            actor=a, current="the old password", new="an unusual new one"
        ),
    ]:
        allowed = set()
        for who, actor in actors.items():
            with suppress(InvalidInput):
                allowed |= {who} if outcome(action, actor, world) is None else set()
        assert allowed == {"editor"}


def test_a_token_can_revoke_only_itself(maintainer, agent, space):
    secret = tokens.issue_token(actor=maintainer, space=space, role=Role.READER)
    other = tokens.authenticate_token(secret).token
    with pytest.raises(NotFound):
        tokens.revoke_token(actor=agent, token_id=other.pk)
    tokens.revoke_token(actor=agent, token_id=agent.token.pk)
    tokens.revoke_token(actor=maintainer, token_id=other.pk)
    assert tokens.authenticate_token(secret) is None
    assert not Token.objects.filter(revoked_at=None).exists()


def test_a_token_sinks_with_its_owners_role(admin, maintainer, space):
    secret = tokens.issue_token(actor=maintainer, space=space, role=Role.MAINTAINER)
    memberships.set_membership(actor=admin, space=space, user=maintainer.user, role=Role.READER)
    assert tokens.authenticate_token(secret).role_in(space.pk) == Role.READER
