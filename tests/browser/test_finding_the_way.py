from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in
from tests.site import CHECKOUT


def test_the_palette_the_tree_and_bulk_actions(site, new_tab):
    site.run("ingest", CHECKOUT / "ingest" / "sample", "--space", "payments")
    add_members(site, "payments", editor="editor")
    with site.serving() as server:
        tab = sign_in(new_tab(), server, "editor")
        tree = tab.locator(".tree")

        tab.keyboard.press("Control+k")
        tab.keyboard.type("replay dead")
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("heading", level=1)).to_have_text("Replay dead letters")
        address = tab.url

        expect(tree.get_by_role("link", name="Store money")).to_have_count(0)
        tree.get_by_label("Pages under Decisions").click()
        expect(tree.get_by_role("link", name="Store money")).to_be_visible()

        tree.get_by_role("link", name="Replay dead").drag_to(
            tree.get_by_role("link", name="Store money"), target_position={"x": 60, "y": 2}
        )
        expect(tab.locator(".crumbs")).to_contain_text("Decisions")
        expect(tree.locator("ul ul a").first).to_have_text("Replay dead letters")
        assert tab.url == address

        tab.goto(f"{address}/move")
        tab.get_by_label("Find the page").fill("runbooks")
        tab.get_by_role("radio", name="Runbooks Payments handbook").check()
        tab.get_by_role("button", name="Move", exact=True).click()
        expect(tab.locator(".crumbs")).to_contain_text("Runbooks")

        tab.goto(f"{server.url}/s/payments/pages?tag=runbook")
        tab.get_by_label("Tick all").check()
        tab.get_by_label("The tag", exact=True).fill("on-call")
        tab.get_by_role("button", name="Apply").click()
        expect(tab.locator(".notice")).to_contain_text("Pages changed: 2")
