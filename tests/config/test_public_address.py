import http.client
import re
from urllib.parse import urlencode, urlsplit

import pytest

from config.errors import StartupError
from config.mail import MailServer, mail_server
from config.oidc import oidc_issuer
from config.public_address import public_url, trusted_proxies

PUBLIC = "https://wiki.example.com"


@pytest.mark.parametrize(
    ("written", "origin"),
    [(" HTTPS://Wiki.Example.com:443/ ", PUBLIC), ("http://[::1]:8000", "http://[::1]:8000")],
)
def test_the_address_becomes_an_origin(monkeypatch, written, origin):
    monkeypatch.setenv("LOREWELL_URL", written)
    assert public_url() == origin


def test_the_mail_server_and_the_issuer_are_read(monkeypatch):
    monkeypatch.setenv("LOREWELL_URL", PUBLIC)
    monkeypatch.setenv("LOREWELL_SMTP_URL", "smtp://me%40example.com:p%2Fw@mail.example.com")
    monkeypatch.setenv("LOREWELL_OIDC_ISSUER", f"{PUBLIC}/id/.well-known/openid-configuration")
    monkeypatch.setenv("LOREWELL_OIDC_CLIENT_ID", "wiki")
    sender = "Lorewell <lorewell@wiki.example.com>"
    assert mail_server() == MailServer(
        "mail.example.com", 587, "me@example.com", "p/w", starts_tls=True, sender=sender
    )
    assert oidc_issuer() == f"{PUBLIC}/id"


@pytest.mark.parametrize(
    ("name", "value", "read", "advice"),
    [
        ("URL", "wiki.example.com", public_url, "no path"),
        ("URL", f"{PUBLIC}/wiki", public_url, "no path"),
        ("URL", f"{PUBLIC}:port", public_url, "no path"),
        ("TRUSTED_PROXIES", "10.0.0.0/8, proxy", trusted_proxies, "'proxy'"),
        ("SMTP_URL", "smtp://me:hunter2/x@example.com", mail_server, "percent-encoded"),
        ("SMTP_URL", "smtp://me:hunter2@example.com", mail_server, "needs LOREWELL_URL"),
        ("OIDC_ISSUER", "http://id.example.com", oidc_issuer, "https://"),
        ("OIDC_ISSUER", "https://id.example.com", oidc_issuer, "needs LOREWELL_OIDC_CLIENT_ID"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(monkeypatch, name, value, read, advice):
    monkeypatch.setenv(f"LOREWELL_{name}", value)
    with pytest.raises(StartupError, match=f"^LOREWELL_{name} ") as error:
        read()
    assert advice in str(error.value)
    assert "hunter2" not in str(error.value)


def fail_to_sign_in(server, visitor, email):
    """As a TLS proxy on this machine passes it on, with the Host header rewritten."""
    token = "a" * 32
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": f"csrftoken={token}",
        "Origin": PUBLIC,
        "X-Forwarded-For": visitor,
    }
    form = {"login": email, "password": "wrong", "csrfmiddlewaretoken": token}
    connection.request("POST", "/accounts/login/", urlencode(form), headers)
    with connection.getresponse() as response:
        assert "Secure" in response.headers["Set-Cookie"]
        answer = re.search(r'role="alert">(\w+ \w+)', response.read().decode())[1]
    connection.close()
    return answer


def test_behind_a_proxy_each_visitor_has_one_count_in_every_process(site):
    env = {"LOREWELL_URL": PUBLIC}
    with site.serving(env=env) as server:
        assert server.setup_link.startswith(f"{PUBLIC}/setup/")
        site.python("""
from allauth.core import context, ratelimit
from django.test import RequestFactory
request = RequestFactory().post("/", REMOTE_ADDR="192.0.2.1")
with context.request_context(request):
    for n in range(10):
        ratelimit.consume(request, action="login_failed", key=str(n))
""")
        assert fail_to_sign_in(server, "192.0.2.1", "a@example.com") == "Too many"
        assert fail_to_sign_in(server, "192.0.2.9, 192.0.2.1", "a@example.com") == "Too many"
        assert fail_to_sign_in(server, "192.0.2.2", "a@example.com") == "That address"
