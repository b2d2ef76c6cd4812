from functools import partial

import pytest

from kb.actions.memberships import leave_space, set_membership
from kb.actions.people import set_active
from kb.actions.tokens import authenticate_token, issue_token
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
