import re
import socket

import pytest
from aiosmtpd.controller import Controller
from django.test import Client
from django.utils import timezone

from kb.models import PasswordLink
from tests.team import PASSWORD, is_signed_in, shown_once, sign_in, site_admin, with_password

NEW = "another unusual password"


@pytest.fixture
def mail_settings(settings):
    settings.LOREWELL_URL = "https://wiki.example.com"
    settings.EMAIL_HOST = "127.0.0.1"
    settings.DEFAULT_FROM_EMAIL = "lorewell@example.com"
    return settings


def ask(email):
    return Client().post("/accounts/password", {"email": email})


def test_without_mail_it_says_so_and_an_admin_gives_a_link(editor, browse, mailoutbox):
    old_session = browse(with_password(editor))
    assert "This site sends no e-mail" in ask(editor.user.email).text
    assert mailoutbox == []

    change = {"person": editor.user.pk, "change": "password-link"}
    link = shown_once(browse(site_admin()).post("/accounts/people", change))
    client = Client()
    assert "too common" in client.post(link, {"password": "password"}).text
    client.post(link, {"password": NEW})

    assert is_signed_in(client)
    assert not is_signed_in(old_session)
    assert sign_in(editor.user.email, NEW).status_code == 302
    assert Client().get(link).status_code == 404


def test_by_mail_a_known_and_an_unknown_address_look_the_same(editor, mail_settings, mailoutbox):
    email = editor.user.email
    assert ask(email).text == ask("nobody@example.com").text.replace("nobody@example.com", email)

    known, unknown = mailoutbox
    assert "/accounts/password/" not in unknown.body
    path = re.search(r"https://wiki\.example\.com(/accounts/password/\S+)", known.body)[1]
    assert Client().get(path).status_code == 200
    assert Client().post(path, {"password": NEW}).status_code == 302
    editor.user.refresh_from_db()
    assert editor.user.check_password(NEW)
    assert editor.user.is_email_confirmed


def test_mailed_links_are_few_and_expire(editor, mail_settings, mailoutbox):
    answers = [ask(editor.user.email).text for _ in range(4)]
    assert len(mailoutbox) == 3
    assert "Several links have been sent" in answers[-1]

    PasswordLink.objects.update(expires_at=timezone.now())
    assert Client().get(re.search(r"/accounts/\S+", mailoutbox[0].body)[0]).status_code == 404


def test_a_real_mail_server_gets_it_and_a_dead_one_is_reported(editor, mail_settings, caplog):
    received = []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            received.append(envelope.rcpt_tos)
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as probe:
        mail_settings.EMAIL_PORT = probe.getsockname()[1]
    mail_settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    server = Controller(Inbox(), "127.0.0.1", mail_settings.EMAIL_PORT, ready_timeout=60)
    server.start()
    try:
        assert "Check your mail" in ask(editor.user.email).text
    finally:
        server.stop()
    assert received == [[editor.user.email]]

    caplog.clear()
    assert "could not send the message" in ask(editor.user.email).text
    assert caplog.messages == [
        "Could not send mail (ConnectionRefusedError). Check LOREWELL_SMTP_URL."
    ]


def test_changing_it_needs_the_old_one_and_ends_other_sessions(editor, browse):
    here, elsewhere = browse(with_password(editor)), browse(editor)
    refused = here.post("/accounts/profile", {"current": "wrong", "new": NEW})
    assert "not your current password" in refused.text

    here.post("/accounts/profile", {"current": PASSWORD, "new": NEW})
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)
    assert sign_in(editor.user.email, NEW).status_code == 302
