import re

from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in

MAKE_PAGE = """
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.content import Content
from kb.models import Space, User
User.objects.filter(name="Reader").update(name="Zoë Reader")
content = Content(title="Retries")
page = create_artifact(actor=operator(), space=Space.objects.get(), content=content)
print(page.get_absolute_url())
"""


def test_a_mention_survives_mishaps_and_reaches_the_inbox(site, new_tab):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    with site.serving() as server:
        add_members(site, "payments", writer="contributor", reader="reader")
        address = server.url + site.python(MAKE_PAGE)
        tab = sign_in(new_tab(), server, "writer")
        tab.goto(address)
        box, problem = tab.get_by_label("Add a comment"), tab.get_by_role("alert")
        box.press_sequentially("@zoe r")
        expect(tab.locator(".mention-list li")).to_have_text(["Zoë Reader"])
        box.press("Enter")
        expect(box).to_have_value("@Zoë Reader ")
        box.press_sequentially("is five enough?")

        tab.context.clear_cookies()
        box.press("Control+Enter")
        expect(problem).to_contain_text("Your sign-in has expired")
        sign_in(tab.context.new_page(), server, "writer").close()

        tab.route("**/comments", lose_the_answer, times=1)
        box.press("Control+Enter")
        expect(problem).to_contain_text("The server did not answer")
        tab.reload()
        expect(box).to_have_value("@Zoë Reader is five enough?")
        with tab.expect_event("load"):
            box.press("Control+Enter")
        expect(tab.locator(".comment .mention")).to_have_text(["@Zoë Reader"])
        expect(box).to_have_value("")

        tab.get_by_role("button", name="Resolve").click()
        expect(tab.locator(".comment")).to_be_hidden()

        other = sign_in(new_tab(), server, "reader")
        other.goto(f"{server.url}/s/payments")
        other.get_by_role("link", name=re.compile(r"Inbox\s+1")).click()
        other.get_by_role("button", name="Writer mentioned you on Retries").press("Enter")
        expect(other.locator(".comment:target .mention.own")).to_be_in_viewport()
        expect(other.get_by_role("link", name="Inbox", exact=True)).to_be_visible()
