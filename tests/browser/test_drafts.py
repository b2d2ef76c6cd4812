from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.people import PASSWORD, add_members, sign_in
from tests.browser.writing import add_page, open_editor, rewrite, save, text_in, write_text


def expect_draft(tab, text):
    expect(tab.get_by_text("Your unsaved draft is back.")).to_be_visible()
    assert text_in(tab) == text


def test_a_draft_survives_until_it_is_saved(site, new_tab):
    add_members(site, "team", writer="editor", other="editor")
    path = add_page(site, "team", "Limits", "One.\n\nTwo.")
    tab = new_tab()
    with site.serving() as server:
        url, port = server.url, urlsplit(server.url).port
        sign_in(tab, server, "writer")
        reload_and_discard(tab, f"{url}{path}/edit")
        expire_the_sign_in(tab, server, f"{url}{path}/edit")
        lose_the_answer(tab, url)
        open_editor(tab, f"{url}{path}/edit")

    rewrite(tab, "Two.", "Written while down.")
    save(tab, "The server did not answer. Your draft is kept in this browser.")
    expect(tab.get_by_text("Saved.", exact=True)).to_have_count(0)

    with site.serving(f"--port={port}"):
        tab.get_by_role("button", name="Try again").click()
        expect(tab.locator("article .prose")).to_have_text("Kept. Written while down.")
        open_editor(tab, f"{url}{path}/edit")
        expect(tab.get_by_text("Your unsaved draft is back.")).to_have_count(0)
        count = "from kb.models import Artifact; print(Artifact.objects.count())"
        assert site.python(count) == "2"


def reload_and_discard(tab, editor_url):
    open_editor(tab, editor_url)
    rewrite(tab, "One.", "Regretted.")
    tab.reload()
    expect_draft(tab, "Regretted.\n\nTwo.")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Discard the draft").click()
    expect(tab.locator("#preview .prose")).to_have_text("One. Two.")


def expire_the_sign_in(tab, server, editor_url):
    rewrite(tab, "One.", "Kept.")
    tab.context.clear_cookies(name="sessionid")
    save(tab, "Your sign-in has expired.")

    elsewhere = sign_in(tab.context.new_page(), server, "other")
    open_editor(elsewhere, editor_url)
    assert text_in(elsewhere) == "One.\n\nTwo."
    save(tab, "signed in as someone else")

    tab.context.clear_cookies()
    save(tab, "Your sign-in has expired.")
    tab.get_by_role("link", name="Sign in again").click()
    tab.locator("[name=login]").fill("writer@example.com")
    tab.locator("[name=password]").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect_draft(tab, "Kept.\n\nTwo.")
    save(tab)


def lose_the_answer(tab, url):
    def swallow_answer(route):
        assert route.fetch().status == 200
        route.abort()

    closing = tab.context.new_page()
    open_editor(closing, f"{url}/s/team/new?kind=note")
    closing.get_by_label("Title").fill("Made once")
    write_text(closing, "First try.")
    closing.route("**/new?kind=note", swallow_answer)
    save(closing, "The server did not answer.")
    closing.close()

    tab.goto(f"{url}/s/team/new")
    tab.locator("#drafts").get_by_role("link", name="Made once").click()
    expect_draft(tab, "First try.")
    expect(tab.get_by_text("This draft was already saved as")).to_be_visible()
    rewrite(tab, "First", "Second")
    save(tab)
    expect(tab.locator("article .prose")).to_have_text("Second try.")
