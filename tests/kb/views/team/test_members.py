from kb.models import Role, Space
from tests.team import events, site_admin

SETTINGS = "/s/payments/settings"


def test_every_member_sees_the_members_and_no_other_account(reader, maintainer, outsider, browse):
    for actor in (reader, maintainer):
        page = browse(actor).get(SETTINGS).text
        assert reader.user.email in page
        assert outsider.user.email not in page
        assert "Operator" not in page
        assert ("Remove from the space" in page) == (actor is maintainer)
    for part in ("invitations", "tokens", "general", "contract?kind=note"):
        assert browse(reader).get(f"{SETTINGS}/{part}").status_code == 403
    assert browse(maintainer).get("/accounts/people").status_code == 403


def test_a_maintainer_cannot_reach_an_account_elsewhere(maintainer, outsider, browse):
    client = browse(maintainer)
    for user_id, email in [(outsider.user.pk, outsider.user.email), (999_999, "no@example.com")]:
        assert client.post(f"{SETTINGS}/member", {"member": user_id, "role": 10}).status_code == 404
        assert client.post(SETTINGS, {"email": email, "role": 10}).status_code == 403


def test_roles_are_changed_and_members_come_and_go(maintainer, reader, outsider, space, browse):
    client = browse(maintainer)
    assert "needs a maintainer" in client.post(f"{SETTINGS}/leave", follow=True).text
    client.post(f"{SETTINGS}/member", {"member": reader.user.pk, "role": 40})
    assert events("membership")[-1] == ("membership.set", {"role": 40})
    assert "You have left Payments" in client.post(f"{SETTINGS}/leave", follow=True).text

    browse(site_admin()).post(SETTINGS, {"email": outsider.user.email.upper(), "role": 10})
    assert space.memberships.get(user=outsider.user).role == Role.READER
    browse(reader).post(f"{SETTINGS}/member", {"member": outsider.user.pk, "remove": ""})
    assert space.memberships.get().user == reader.user


def test_a_rename_keeps_the_address(maintainer, browse):
    form = {"name": "Billing", "description": "Money\r\nin.", "needs_second_person": "on"}
    browse(maintainer).post(f"{SETTINGS}/general", form)
    assert Space.objects.values_list(
        "slug", "name", "description", "needs_second_person"
    ).get() == (
        "payments",
        "Billing",
        "Money in.",
        True,
    )


def test_the_people_screen_changes_accounts(admin, editor, browse):
    me = site_admin()
    client = browse(me)

    def change(person, change):
        form = {"person": person.user.pk, "change": change}
        return client.post("/accounts/people", form, follow=True).text

    assert "last site admin" in change(me, "switch-off")
    assert "Editor 1 is switched off" in change(editor, "switch-off")
    assert "Switch it on first" in change(editor, "password-link")
    change(editor, "switch-on")
    page = change(editor, "make-admin")
    assert "Editor of Payments" in page
    assert "operator" not in page.lower()
    assert "Nobody matches" in client.get("/accounts/people?who=%00%25").text
    assert "No spaces yet" in change(me, "unmake-admin")
