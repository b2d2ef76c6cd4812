from functools import partial

import pytest

from kb.actions.passwords import find_password_link, issue_password_link
from kb.actions.people import people_for, set_active, set_admin
from kb.actions.tokens import authenticate_token, issue_token
from kb.errors import InvalidInput, NotFound
from kb.models import Role, User
from tests.team import events, is_signed_in, race, secret_of, site_admin


def test_switching_off_ends_sessions_tokens_and_links_for_good(admin, editor, space, browse):
    client = browse(editor)
    token = issue_token(actor=editor, space=space, role=Role.READER)
    link = secret_of(issue_password_link(actor=admin, user_id=editor.user.pk))
    assert is_signed_in(client)

    set_active(actor=admin, user_id=editor.user.pk, is_active=False)
    user = set_active(actor=admin, user_id=editor.user.pk, is_active=True)

    assert not is_signed_in(client)
    assert authenticate_token(token) is None
    with pytest.raises(NotFound):
        find_password_link(link)
    assert user.memberships.get().role == Role.EDITOR
    assert [details for _, details in events("user.active")] == [
        {"is_active": False},
        {"is_active": True},
    ]
    assert len(events("token.revoked")) == 1


def test_the_last_active_admin_stays(admin):
    last, other = site_admin(), site_admin("Other")
    set_active(actor=last, user_id=other.user.pk, is_active=False)

    for actor in (last, admin):
        with pytest.raises(InvalidInput, match="last site admin"):
            set_admin(actor=actor, user_id=last.user.pk, is_admin=False)
        with pytest.raises(InvalidInput, match="last site admin"):
            set_active(actor=actor, user_id=last.user.pk, is_active=False)


def test_a_former_admins_password_links_die(admin, editor):
    former, _ = site_admin("Former"), site_admin()
    link = secret_of(issue_password_link(actor=former, user_id=editor.user.pk))
    set_admin(actor=admin, user_id=former.user.pk, is_admin=False)
    with pytest.raises(NotFound):
        find_password_link(link)


def test_the_operator_is_not_a_person(admin):
    person = site_admin()
    assert list(people_for(person)) == [person.user]
    with pytest.raises(NotFound):
        issue_password_link(actor=person, user_id=admin.user.pk)
    with pytest.raises(NotFound):
        set_active(actor=person, user_id=admin.user.pk, is_active=False)


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_remove_each_other_at_once():
    one, two = site_admin("One"), site_admin("Two")
    assert (
        race(
            partial(set_admin, actor=one, user_id=two.user.pk, is_admin=False),
            partial(set_active, actor=two, user_id=one.user.pk, is_active=False),
        )
        == 1
    )
    assert User.objects.filter(is_admin=True, is_active=True).count() == 1
