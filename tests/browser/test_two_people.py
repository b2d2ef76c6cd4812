from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in
from tests.browser.writing import add_page, open_editor, rewrite, save, text_in

BODY = "We wait 30 seconds for each reply from the bank, and retry 5 times.\n\nMiddle.\n\nEnd.\n"


def test_two_people_edit_one_page_without_and_with_overlap(site, new_tab):
    add_members(site, "team", first="editor", second="editor")
    path = add_page(site, "team", "Limits", BODY)
    with site.serving() as server:
        first, second = (sign_in(new_tab(), server, name) for name in ("first", "second"))

        for tab in (first, second):
            open_editor(tab, f"{server.url}{path}/edit")
        rewrite(first, "30", "60")
        rewrite(second, "5", "8")
        save(first)
        save(second, "merged with an edit")
        expect(second.locator("article .prose")).to_contain_text("60 seconds for each reply")
        expect(second.locator("article .prose")).to_contain_text("retry 8 times")

        for tab, word in ((first, "First"), (second, "Second")):
            open_editor(tab, f"{server.url}{path}/edit")
            rewrite(tab, "Middle.", f"{word} wording.")
            tab.get_by_label("Title").fill(f"{word} title")
        rewrite(first, "End.", "The end.")
        first.get_by_label("Tags").fill("bank")
        save(first)
        save(second, "Not saved: First changed the same place in version 4")
        assert "Second wording.\n======= Theirs\nFirst wording." in text_in(second)
        save(second, "still has a conflict")

        second.reload()
        second.get_by_label("Theirs First title").check()
        second.get_by_role("button", name="Keep both").click()
        save(second)

        expect(second.locator("h1")).to_have_text("First title")
        expect(second.get_by_role("link", name="#bank")).to_be_visible()
        assert second.locator("article .prose p").all_inner_texts()[1:] == [
            "First wording. Second wording.",
            "The end.",
        ]
