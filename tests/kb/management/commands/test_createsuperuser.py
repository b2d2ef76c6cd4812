import io
import json

import pytest
from django.core.management import CommandError, call_command

from kb.models import User
from tests.team import PASSWORD, events, with_password


def run(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_it_makes_an_admin_who_sets_a_password_at_the_link(db, client, settings):
    settings.LOREWELL_URL = "https://wiki.example.com"
    result = json.loads(run("createsuperuser", "--email=New@example.com", "--noinput", "--json"))

    assert result["link"] == f"https://wiki.example.com{result['path']}"
    assert (result["email"], result["created"]) == ("new@example.com", True)
    client.post(result["path"], {"password": PASSWORD})
    assert client.get("/accounts/people").status_code == 200
    assert [action for action, _ in events("")] == [
        "user.created",
        "user.admin_set",
        "password.link_issued",
        "password.reset",
        "user.signed_in",
    ]


@pytest.mark.parametrize("is_confirmed", [True, False])
def test_it_revives_an_account_but_not_a_password_of_unknown_origin(editor, is_confirmed):
    with_password(editor)
    User.objects.filter(pk=editor.user.pk).update(is_active=False, is_email_confirmed=is_confirmed)
    output = run("createsuperuser", "--email", editor.user.email)

    editor.user.refresh_from_db()
    assert (editor.user.is_admin, editor.user.is_active) == (True, True)
    assert editor.user.check_password(PASSWORD) == is_confirmed
    assert ("no longer work" in output) != is_confirmed


def test_it_asks_in_a_terminal(db, monkeypatch):
    terminal = io.StringIO("new@example.com\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    assert run("createsuperuser").startswith("new@example.com is a new site admin.")


def test_changepassword_gives_a_link_and_no_rights(editor, client):
    result = json.loads(run("changepassword", editor.user.email, "--json"))
    assert client.post(result["path"], {"password": PASSWORD}).status_code == 302
    assert client.get("/accounts/people").status_code == 403


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["createsuperuser", "--noinput"], "with --email"),
        (["createsuperuser", "--email=admin"], "not an e-mail address"),
        (["createsuperuser", "--email=operator@lorewell.invalid"], "cannot be an account's"),
        (["changepassword", "operator@lorewell.invalid"], "cannot be an account's"),
        (["changepassword", "nobody@example.com"], "No account has"),
    ],
)
def test_a_mistake_is_named(db, arguments, problem):
    with pytest.raises(CommandError, match=problem):
        run(*arguments)
