import re
from html import unescape

from kb.actions.memberships import set_membership
from kb.actions.repositories import add_repository
from kb.actions.tokens import authenticate_token
from kb.models import Role, Source, Token

PAGE = "/s/payments/connect"


def test_the_page_issues_an_agents_token_inside_the_commands(browse, maintainer, settings):
    settings.LOREWELL_URL = "https://wiki.example.com"
    client = browse(maintainer)
    response = client.post(PAGE, {"name": "Laptop", "days": 30})

    commands = unescape(re.search(r"<textarea.*?>(.*?)</textarea>", response.text, re.DOTALL)[1])
    assert " https://wiki.example.com/lorewell-agent.pyz &&\n" in commands
    secret = re.search(r"lorewell-agent connect https://wiki.example.com --token (\w+)$", commands)[
        1
    ]
    token = authenticate_token(secret).token
    assert (token.is_agent, token.role, token.name) == (True, Role.CONTRIBUTOR, "Laptop")
    assert "no-store" in response["Cache-Control"]
    assert secret not in client.get(PAGE).text


def test_a_readers_agent_only_reads_and_a_bad_form_issues_nothing(browse, reader):
    assert "is required" in browse(reader).post(PAGE, {"name": "", "days": 7}).text
    browse(reader).post(PAGE, {"name": "Laptop", "days": 0})
    assert list(Token.objects.values_list("role", "expires_at")) == [(Role.READER, None)]


def test_a_teammate_is_shown_the_spaces_that_use_the_repository(
    browse, admin, editor, outsider, space, other_space
):
    def ask(actor):
        return browse(actor).get("/connect", {"remote": "example.com/acme/shop"})

    add_repository(actor=editor, space=space, remote="git@example.com:acme/shop.git")
    assert ask(outsider)["Location"] == f"/s/{other_space.slug}/connect"

    set_membership(actor=admin, space=other_space, user=editor.user, role=Role.READER)
    assert (ask(editor).context["using"], ask(editor).context["others"]) == ([space], [other_space])
    Source.objects.create(space=other_space, kind="git", locator="https://example.com/Acme/Shop")
    assert set(ask(editor).context["using"]) == {space, other_space}


def test_repositories_are_listed_once_without_credentials(browse, editor, space):
    def change(**data):
        return browse(editor).post(f"{PAGE}/repositories", data, follow=True).text

    change(remote="https://pat:s3cret@example.com/acme/shop.git")
    change(remote="example.com/Acme/shop")
    assert "A git remote looks like" in change(remote="my laptop")
    listed = space.repositories.get()
    assert listed.name == "example.com/acme/shop"
    assert "example.com/acme/shop" not in change(remove=listed.pk)


def test_a_token_learns_of_its_own_space_only(call_api, admin, maintainer, space, other_space):
    set_membership(actor=admin, space=other_space, user=maintainer.user, role=Role.EDITOR)
    add_repository(actor=admin, space=other_space, remote="example.com/acme/payroll")
    call = call_api(maintainer, is_agent=True)
    call("POST", "/spaces/payments/repositories", {"remote": "git@example.com:acme/shop.git"})

    about = call("GET", "/connection").json()
    assert (about["space"], about["role"], about["is_agent"]) == ("payments", "contributor", True)
    assert about["repositories"] == ["example.com/acme/shop"]
