from functools import partial

import pytest

from kb.actions.contracts import add_kind, remove_contract
from kb.actions.memberships import leave_space, set_membership
from kb.actions.people import set_active
from kb.actions.spaces import update_space
from kb.actions.tokens import authenticate_token, issue_token
from kb.contracts.definitions import contracts_of
from kb.errors import InvalidInput
from kb.models import Role
from tests.team import race


def test_the_last_active_maintainer_cannot_go(admin, maintainer, make_member, space):
    absent = make_member(Role.MAINTAINER)
    set_active(actor=admin, user_id=absent.user.pk, is_active=False)

    with pytest.raises(InvalidInput, match="needs a maintainer"):
        leave_space(actor=maintainer, space=space)
    with pytest.raises(InvalidInput, match="needs a maintainer"):
        set_membership(actor=maintainer, space=space, user=maintainer.user, role=Role.EDITOR)


@pytest.mark.django_db(transaction=True)
def test_two_maintainers_cannot_leave_at_once(make_member, space):
    both = [make_member(Role.MAINTAINER), make_member(Role.MAINTAINER)]
    assert race(*(partial(leave_space, actor=actor, space=space) for actor in both)) == 1
    assert space.memberships.count() == 1


def test_coming_back_revives_no_token(admin, editor, space):
    secret = issue_token(actor=editor, space=space, role=Role.EDITOR)
    leave_space(actor=editor, space=space)
    set_membership(actor=admin, space=space, user=editor.user, role=Role.EDITOR)
    assert authenticate_token(secret) is None


@pytest.mark.parametrize(
    ("label", "start"), [("Post mortem", "post-mortem"), ("障害報告", "kind-"), ("1:1", "kind-")]
)
def test_any_name_makes_a_kind_once(maintainer, space, label, start):
    kind = add_kind(actor=maintainer, space=space, label=label)
    assert kind.startswith(start)
    assert contracts_of(space.pk)[kind].label == label
    with pytest.raises(InvalidInput, match="already a kind"):
        add_kind(actor=maintainer, space=space, label=label.upper())


def test_a_kind_stays_while_any_version_has_it(maintainer, space, make_page, edit_page):
    used, unused = (add_kind(actor=maintainer, space=space, label=x) for x in ("Used", "Unused"))
    edit_page(make_page(kind=used, actor=maintainer), kind="note")

    remove_contract(actor=maintainer, space=space, kind=unused)
    with pytest.raises(InvalidInput, match="cannot be removed"):
        remove_contract(actor=maintainer, space=space, kind=used)
    assert {used, unused} & contracts_of(space.pk).keys() == {used}


def test_new_settings_reach_a_page_that_was_just_read(browse, maintainer, space, make_page):
    url = make_page().get_absolute_url()
    browse(maintainer).get(url)

    update_space(
        actor=maintainer, space=space, name="Billing", description="", needs_second_person=False
    )

    assert "Payments" not in browse(maintainer).get(url).text
