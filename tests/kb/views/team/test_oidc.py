"""What goes wrong between the site and the provider. tests/browser has the whole journey."""

from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.test import Client

from config.oidc import allauth_providers
from kb.models import User
from tests.oidc_provider import oidc_provider
from tests.team import is_signed_in


@pytest.fixture
def use(db, settings, monkeypatch):
    def configure(environment):
        for name, value in (environment | {"NO_PROXY": "localhost"}).items():
            monkeypatch.setenv(name, value)
        settings.LOREWELL_OIDC_ISSUER = environment["LOREWELL_OIDC_ISSUER"]
        settings.SOCIALACCOUNT_PROVIDERS = allauth_providers()

    User.objects.create(name="Member", email="member@example.com", is_email_confirmed=True)
    return configure


def authorise(client, destination=""):
    """The provider's address that the site sends a browser to, and the one it is sent back to."""
    onward = client.post("/accounts/oidc/start", {"next": destination}).context["onward"]
    answer = requests.post(onward, {"sub": "member"}, allow_redirects=False)
    return onward, answer.headers["Location"]


def test_it_is_absent_unless_configured(db, client):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.post("/accounts/oidc/start").status_code == 404
    assert client.get("/accounts/oidc/callback").status_code == 404


def test_an_answer_works_once_and_only_in_the_browser_that_asked(use, client, settings):
    settings.LOREWELL_URL = "https://wiki.example.com"
    with oidc_provider() as environment:
        use(environment)
        onward, back = authorise(client, "https://elsewhere.example.com/")
        asked = parse_qs(urlsplit(onward).query)
        assert asked["redirect_uri"] == ["https://wiki.example.com/accounts/oidc/callback"]
        assert asked["code_challenge_method"] == ["S256"]

        assert "began in another browser" in Client().get(back, follow=True).text
        assert client.get(back).url == "/"
        assert is_signed_in(client)
        assert "Start it again" in client.get(back, follow=True).text


def test_each_failure_is_explained_and_logged_without_secrets(use, client, caplog):
    def outcome(url):
        page = client.get(url, follow=True).text
        assert not is_signed_in(client)
        return page

    with oidc_provider() as environment:
        use(environment)
        back = authorise(client)[1]
        assert "did not confirm the sign-in" in outcome(back.replace("code=", "code=x"))
        assert "refused the sign-in (invalid_scope)" in outcome(
            authorise(client)[1] + "&error=invalid_scope"
        )
        back = authorise(client)[1]
    assert "is not answering" in outcome(back)
    assert "is not answering" in client.post("/accounts/oidc/start", follow=True).text

    assert [record.getMessage() for record in caplog.records if record.name.startswith("kb")] == [
        f"Single sign-on failed ({cause}). Check LOREWELL_OIDC_*."
        for cause in ("OAuth2Error", "ConnectionError", "ConnectionError")
    ]
