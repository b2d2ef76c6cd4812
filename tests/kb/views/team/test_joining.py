import re

import pytest
from django.test import Client

from kb.actions.invitations import issue_invitation
from kb.models import Role, User
from tests.team import PASSWORD, shown_once


@pytest.fixture
def invite(maintainer, space):
    return lambda: issue_invitation(actor=maintainer, space=space, role=Role.EDITOR)


def newcomer(email):
    return {"name": "New", "email": email, "password": PASSWORD}


def test_a_link_is_shown_once_and_brings_a_new_person_in(maintainer, browse):
    inviter, url = browse(maintainer), "/s/payments/settings/invitations"
    form = {"note": "For a newcomer", "role": 20, "most_uses": 1, "days": 7}
    link = shown_once(inviter.post(url, form))
    listing = inviter.get(url).text
    assert "For a newcomer" in listing
    assert link not in listing

    landing = Client().post(link, newcomer("new@example.com"), follow=True)
    assert "Welcome to Payments." in landing.text
    assert User.objects.get(name="New").memberships.get().role == Role.CONTRIBUTOR
    assert "For a newcomer" not in inviter.get(url).text


def test_someone_signed_in_joins_by_a_post_only(invite, outsider, browse, space):
    client, link = browse(outsider), invite()
    assert "Join the space" in client.get(link).text
    assert client.get("/s/payments").status_code == 404
    assert client.post(link).url == "/s/payments"
    assert client.get("/s/payments").status_code == 200


def test_with_mail_only_its_owner_learns_that_an_address_is_taken(
    invite, outsider, settings, mailoutbox
):
    settings.EMAIL_HOST, settings.LOREWELL_URL = "127.0.0.1", "https://wiki.example.com"
    link, taken, free = invite(), outsider.user.email, "new@example.com"
    answers = {Client().post(link, newcomer(e)).text.replace(e, "") for e in (taken, free)}
    assert len(answers) == 1
    assert "has expired" in Client().get(f"{link}?proof=forged").text

    for_taken, for_free = (re.search(r"/join/\S+", mail.body)[0] for mail in mailoutbox)
    assert "sign in to join" in Client().post(for_taken, newcomer(taken)).text
    Client().post(for_free, newcomer("someone.else@example.com"))
    assert User.objects.filter(name="New", email=free, is_email_confirmed=True).exists()


def test_without_mail_addresses_cannot_be_tested_in_bulk(invite, outsider):
    for _ in range(5):
        assert "sign in to join" in Client().post(invite(), newcomer(outsider.user.email)).text
    for email in (outsider.user.email, "new@example.com"):
        assert "Too many addresses" in Client().post(invite(), newcomer(email)).text
