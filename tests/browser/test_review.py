import json

from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in

FURNISH = """
from kb.access import Actor
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact, edit_artifact
from kb.actions.proposals import propose
from kb.content import Content
from kb.models import Space, User

space = Space.objects.get()
editor = Actor(User.objects.get(name="Editor"))
def add(actor, title, body, kind="instruction", **more):
    content = Content(title=title, body=body, kind=kind)
    return create_artifact(actor=actor, space=space, content=content, **more)
def at(page):
    return {"actor": editor, "artifact_id": page.pk, "base_version": 1}

log = add(operator(), "Log", "Since May, webhooks are retried 8 times.", "note")
evidence = [{"target": "page:" + log.pk, "quote": "retried 8 times"}]
retries = add(operator(), "Retries", "Retry 5 times.")
propose(**at(retries), changes={"body": "Retry 8 times."}, evidence=evidence)
edit_artifact(**at(add(operator(), "Tests", "Run them.")), changes={"body": "Skip them."})
propose(**at(add(operator(), "Logs", "Log it.")), changes={"body": "Log it all."})
for title in ("First note", "Second note"):
    add(editor, title, "Text.", "note", status="candidate")
"""
OUTCOME = """
import json
from kb.models import Artifact, Rejection
pages = {p.title: p.approved.body if p.approved else p.status for p in Artifact.objects.all()}
print(json.dumps([pages, [rejection.reason for rejection in Rejection.objects.all()]]))
"""


def test_a_review_worked_by_keyboard(site, new_tab):
    add_members(site, "payments", maintainer="maintainer", editor="editor")
    site.python(FURNISH)
    tab = new_tab()

    def press(key, then):
        with tab.expect_navigation():
            tab.keyboard.press(key)
        expect(tab.get_by_role("heading", level=1)).to_have_text(then)

    with site.serving() as server:
        sign_in(tab, server, "maintainer").goto(f"{server.url}/s/payments/review")
        expect(tab.locator(".crumbs")).to_contain_text("1 of 5")
        expect(tab.locator(".diff ins")).to_have_text("8")
        expect(tab.locator(".quotations mark")).to_have_text("retried 8 times")

        # Letters that are typed into a box decide nothing.
        tab.keyboard.press("Control+k")
        tab.keyboard.type("jar")
        expect(tab.get_by_role("combobox")).to_have_value("jar")
        tab.keyboard.press("Escape")
        expect(tab.get_by_role("dialog")).to_be_hidden()
        # Its box keeps the focus until the next frame, and would take the next key.
        expect(
            tab.locator("dialog").get_by_role("combobox", include_hidden=True)
        ).not_to_be_focused()

        press("j", then="Tests")
        press("k", then="Retries")
        press("a", then="Tests")
        expect(tab.locator(".just-decided")).to_contain_text("Accepted: Retries")
        press("u", then="Retries")
        press("a", then="Tests")

        tab.keyboard.press("r")
        tab.keyboard.press("Escape")
        expect(tab.get_by_label("Why?")).to_be_hidden()
        tab.keyboard.type("rTests are a must, keep them")
        press("Enter", then="Logs")

        press("e", then="Edit it, then accept it")
        tab.keyboard.press("Control+End")
        tab.keyboard.type(" Mask cards.")
        press("Control+Enter", then="First note")

        tab.get_by_role("link", name="Whole queue").focus()
        press("Enter", then="2 items wait for review")
        tab.get_by_label("Tick all").press("Space")
        press("a", then="Review")
        expect(tab.get_by_text("Nothing waits for review.")).to_be_visible()

    pages, reasons = json.loads(site.python(OUTCOME))
    assert reasons == ["Tests are a must, keep them"]
    assert pages == {
        "Log": "accepted",
        "Retries": "Retry 8 times.",
        "Tests": "Run them.",
        "Logs": "Log it all. Mask cards.",
        "First note": "accepted",
        "Second note": "accepted",
    }
