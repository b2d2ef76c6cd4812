from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in
from tests.ingest.serving import zipped

PARTS = {
    "Wiki-Part-1.zip": {"README.md": "# Handbook\n\nFollow [the steps](failover.md)."},
    "Wiki-Part-2.zip": {
        "failover.md": "# Failover runbook\n\n1. Stop **writes**.\n2. Promote it.\n3. Go on.",
        "empty.md": "",
    },
}


def test_an_export_in_parts_is_previewed_staged_promoted_improved_and_undone(site, new_tab):
    add_members(site, "docs", erin="editor")
    files = [
        {"name": name, "mimeType": "application/zip", "buffer": zipped(pages).read()}
        for name, pages in PARTS.items()
    ]
    tab = new_tab()
    tab.on("dialog", lambda dialog: dialog.accept())
    tree = tab.locator("#sidebar .tree")

    with site.serving() as server:
        sign_in(tab, server, "erin")
        tab.goto(f"{server.url}/s/docs/sources")
        tab.get_by_label("An export").set_input_files(files)
        tab.get_by_role("button", name="Preview").click()
        expect(tab.get_by_label("Its tree")).to_contain_text("Failover runbook")
        tab.get_by_label("A staging item").check()
        tab.get_by_role("button", name="Import", exact=True).click()

        expect(tab.get_by_text("Links: 1 resolved")).to_be_visible()
        outcome = tab.url
        expect(tree).not_to_contain_text("Handbook")
        tab.get_by_role("link", name="Look through them").click()
        tab.get_by_role("button", name="Promote to the library").click()

        tab.get_by_role("link", name="Read the report").click()
        expect(tab.locator("article")).to_contain_text("The file is empty.")
        tree.get_by_role("link", name="Failover runbook").click()
        tab.get_by_role("link", name="See the original beside it").click()
        expect(tab.get_by_role("region", name="Original")).to_contain_text("**writes**")
        expect(tab.get_by_role("region", name="Converted").locator("strong")).to_have_text("writes")

        tab.goto(outcome)
        tab.get_by_role("link", name="See the suggestions").click()
        tab.get_by_role("checkbox", name="Failover runbook").check()
        tab.get_by_role("button", name="Accept the ticked ones").click()
        expect(tab.locator(".just-decided")).to_contain_text("Failover runbook")

        tab.goto(outcome)
        tab.get_by_role("button", name="Undo").click()
        expect(tab.get_by_text("This was undone.")).to_be_visible()
        expect(tab.get_by_text("Pages that were edited since keep those edits: 1")).to_be_visible()
        expect(tree).not_to_contain_text("Handbook")
