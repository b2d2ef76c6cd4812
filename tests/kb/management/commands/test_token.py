import io

import pytest
from django.core.management import CommandError, call_command

from kb.actions.tokens import authenticate_token
from kb.models import Role


@pytest.mark.parametrize(("flags", "role"), [([], Role.EDITOR), (["--agent"], Role.CONTRIBUTOR)])
def test_it_prints_a_token_for_one_space(space, other_space, flags, role):
    out = io.StringIO()
    call_command("token", "--space", "Payments", "--role", "Editor", *flags, stdout=out)
    actor = authenticate_token(out.getvalue().strip())
    assert (actor.role_in(space.pk), actor.role_in(other_space.pk)) == (role, None)


def test_an_unknown_space_names_the_known_ones(space):
    with pytest.raises(CommandError, match="The spaces are: payments"):
        call_command("token", "--space", "absent", "--role", "reader")
