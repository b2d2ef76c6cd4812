import shutil

from playwright.sync_api import expect

from tests.browser.people import PASSWORD
from tests.browser.writing import write_text
from tests.site import CHECKOUT


def test_from_a_zip_to_a_cited_wiki_and_an_agents_file(site, new_tab, tmp_path):
    archive = shutil.make_archive(tmp_path / "handbook", "zip", CHECKOUT / "ingest" / "sample")
    tab = new_tab()
    with site.serving() as server:
        tab.goto(server.setup_link)
        tab.get_by_label("Your name").fill("Admin")
        tab.get_by_label("E-mail address").fill("Admin@example.com")
        tab.get_by_label("Password").fill(PASSWORD)
        tab.get_by_role("button", name="Create the account").click()
        tab.get_by_role("button", name="Sign out").click()
        assert tab.request.get(server.setup_link).status == 404

        tab.get_by_label("Email").fill("admin@example.com")
        tab.get_by_label("Password").fill(PASSWORD)
        tab.get_by_role("button", name="Sign in").click()

        tab.get_by_role("link", name="Import something").click()
        tab.get_by_label("Name of the new space").fill("Payments")
        tab.get_by_label("An export").set_input_files(archive)
        tab.get_by_role("button", name="Import now").click()
        tab.get_by_role("link", name="Review and approve").click()
        tab.get_by_role("button", name="Approve the ticked ones").click()

        sidebar = tab.locator("#sidebar")
        sidebar.get_by_role("link", name="Dreams").click()
        expect(tab.get_by_role("link", name="pages changed")).to_be_visible()
        sidebar.get_by_role("link", name="Entities").click()
        tab.locator(".tile", has=tab.get_by_text("Ledger Service", exact=True)).click()
        quotation = tab.locator(".evidence blockquote").first.inner_text()
        tab.locator("article .prose .cite").first.click()
        expect(tab.locator("mark#cited")).to_be_in_viewport()
        assert " ".join(tab.locator("mark").all_inner_texts()) == quotation

        tab.get_by_role("searchbox").fill("running tests")
        tab.get_by_role("searchbox").press("Enter")
        tab.locator(".results").get_by_role("link", name="Running the tests").click()
        tab.get_by_role("link", name="Edit", exact=True).click()
        expect(tab.get_by_role("toolbar", name="Formatting")).to_be_visible()
        write_text(tab, "Run `make check` before **every** push.")
        expect(tab.locator("#preview strong")).to_have_text("every")
        tab.get_by_role("button", name="Save").click()
        expect(tab.locator(".meta")).to_contain_text("version 2")

        sidebar.get_by_role("link", name="Agent files").click()
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download AGENTS.md").click()
        agents = download.value.path().read_text()

    assert download.value.suggested_filename == "AGENTS.md"
    assert "Run `make check` before **every** push." in agents
    assert "Store money as integers" in agents
    assert "One ledger per region" not in agents
