from django.test import Client
from django.utils import timezone

from kb.models import Role, Token
from tests.team import shown_once

FORM = {"name": "Laptop", "space": "payments", "holder": "person", "role": 30, "days": 30}


def call(secret):
    headers = {"Authorization": f"Bearer {secret}"}
    return Client().get("/api/v1/spaces/payments/artifacts", headers=headers).status_code


def test_a_token_is_shown_once_shows_its_use_and_is_revoked(editor, reader, browse):
    client = browse(editor)
    secret = shown_once(client.post("/accounts/tokens", FORM))
    assert "never used" in client.get("/accounts/tokens").text
    assert call(secret) == 200
    page = client.get("/accounts/tokens").text
    assert "last used" in page
    assert secret not in page

    revoke = {"token": Token.objects.get().pk}
    assert "Laptop" not in browse(reader).get("/accounts/tokens").text
    assert browse(reader).post("/accounts/tokens/revoke", revoke).status_code == 404
    client.post("/accounts/tokens/revoke", revoke)
    assert call(secret) == 401


def test_it_expires(editor, browse):
    secret = shown_once(browse(editor).post("/accounts/tokens", FORM))
    assert (Token.objects.get().expires_at - timezone.now()).days == 29
    Token.objects.update(expires_at=timezone.now())
    assert call(secret) == 401
    assert "Expired" in browse(editor).get("/accounts/tokens").text


def test_it_holds_no_more_than_its_owner_or_an_agent_may(editor, other_space, browse):
    client = browse(editor)
    assert "need the maintainer role" in client.post("/accounts/tokens", FORM | {"role": 40}).text
    assert "valid choice" in client.post("/accounts/tokens", FORM | {"space": "hiring"}).text
    client.post("/accounts/tokens", FORM | {"holder": "agent"})
    assert Token.objects.values_list("is_agent", "role").get() == (True, Role.CONTRIBUTOR)


def test_a_maintainer_revokes_only_their_own_spaces_tokens(editor, maintainer, outsider, browse):
    secret = shown_once(browse(editor).post("/accounts/tokens", FORM))
    revoke = {"token": Token.objects.get().pk}
    assert browse(outsider).post("/s/hiring/settings/tokens", revoke).status_code == 404
    assert "Laptop" in browse(maintainer).get("/s/payments/settings/tokens").text
    browse(maintainer).post("/s/payments/settings/tokens", revoke)
    assert call(secret) == 401
