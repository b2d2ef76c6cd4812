from contextlib import ExitStack
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in
from tests.oidc_provider import oidc_provider


def keep_to_loopback(tab):
    # The provider's own page asks a CDN for its styles.
    tab.route(
        lambda url: urlsplit(url).hostname not in ("localhost", "127.0.0.1"), lambda r: r.abort()
    )
    return tab


def sign_on(tab, url, choice):
    tab.context.clear_cookies()
    tab.goto(url)
    tab.get_by_role("button", name="Continue with Example ID").click()
    tab.get_by_role("button", name=choice, exact=True).first.click()


def invitation_link(tab, server):
    tab.goto(f"{server.url}/s/payments/settings")
    tab.get_by_role("link", name="Invite people").click()
    tab.get_by_label("Role").select_option("Contributor")
    tab.get_by_role("button", name="Create the link").click()
    link = tab.get_by_label("Invitation link").input_value()
    tab.get_by_role("button", name="Copy", exact=True).click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    tab.reload()
    expect(tab.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(tab.get_by_label("Invitation link")).to_have_count(0)
    return link


def add_a_kind_with_two_fields(tab, server):
    tab.goto(f"{server.url}/s/payments/settings/kinds")
    tab.get_by_label("Name", exact=True).fill("Postmortem")
    tab.keyboard.press("Enter")
    rows = tab.locator(".field-row")
    rows.first.get_by_label("Name").fill("Severity")
    expect(rows.first.get_by_label("Choices, one")).to_be_hidden()
    rows.first.get_by_label("Holds").select_option("One of several choices")
    rows.first.get_by_label("Choices, one").fill("low\nhigh")
    tab.get_by_role("button", name="Add another field").click()
    tab.keyboard.type("Ticket")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_have_text("“Postmortem” is saved.")
    tab.goto(f"{server.url}/s/payments/new?kind=postmortem")
    expect(tab.get_by_label("Severity").locator("option")).to_have_text(["", "low", "high"])
    expect(tab.get_by_label("Ticket")).to_have_count(1)


def test_a_team_comes_in_through_its_provider(site, new_tab):
    add_members(site, "payments", lead="maintainer", member="editor")
    lead, tab = new_tab(), keep_to_loopback(new_tab())
    notice = tab.locator("main").get_by_role("status")
    with ExitStack() as provider:
        settings = provider.enter_context(oidc_provider())
        with site.serving(env=settings | {"NO_PROXY": "localhost"}) as server:
            members = f"{server.url}/s/payments/settings"

            sign_on(tab, members, "Deny")
            expect(notice).to_contain_text("The sign-in was cancelled")
            sign_on(tab, members, "impostor")
            expect(notice).to_contain_text("no verified e-mail address")
            sign_on(tab, members, "guest")
            expect(notice).to_contain_text("guest@example.net has no account here")

            sign_on(tab, members, "member")
            expect(tab).to_have_url(members)
            expect(tab.locator(".account")).to_contain_text("Member")

            sign_on(tab, server.url, "colleague")
            expect(tab.get_by_role("heading", name="No spaces yet")).to_be_visible()

            sign_on(tab, invitation_link(sign_in(lead, server, "lead"), server), "guest")
            expect(notice).to_have_text("Welcome to Payments.")
            lead.goto(members)
            expect(lead.locator(".roster summary").last).to_have_text("Role of Guest: Contributor")

            provider.close()
            tab.get_by_role("button", name="Sign out").click()
            tab.get_by_role("button", name="Continue with Example ID").click()
            expect(notice).to_contain_text("The sign-in provider is not answering")

            add_a_kind_with_two_fields(lead, server)
    assert "secret" not in server.output
    assert "code=" not in server.output
