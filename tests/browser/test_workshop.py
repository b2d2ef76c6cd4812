from playwright.sync_api import expect

from tests.browser.people import add_members, sign_in


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).click()


def open_item(tab, board, title, goal):
    tab.goto(board)
    tab.get_by_role("link", name="New item").click()
    tab.get_by_label("Title").fill(title)
    tab.get_by_label("Goal").fill(goal)
    press(tab, "Open the item")


def test_from_a_workshop_item_to_a_decision_and_an_episode(site, new_tab):
    add_members(site, "payments", maintainer="maintainer")
    with site.serving() as server:
        board = f"{server.url}/s/payments/workshop"
        tab = sign_in(new_tab(), server, "maintainer")
        open_item(tab, board, "Load test", "Find the limit.")
        open_item(tab, board, "Where do events wait?", "Never lose an event.")

        tab.get_by_label("An item that must finish first").select_option(label="Load test")
        press(tab, "Add the dependency")
        for alternative in ("A broker", "An outbox table"):
            tab.get_by_label("Another alternative").fill(alternative)
            press(tab, "Add the alternative")
        tab.locator("summary", has_text="Rule out A broker").click()
        tab.get_by_role("textbox", name="Why is it ruled out?").fill("It ignores rollbacks.")
        press(tab, "Rule it out")
        press(tab, "Choose An outbox table")

        tab.goto(board)
        card = tab.locator(".item-card", has_text="Where do events wait?")
        expect(card).to_contain_text("Waits for 1")
        card.drag_to(tab.get_by_role("region", name="Blocked"))
        expect(tab.locator("[data-state=blocked] a")).to_be_focused()
        tab.keyboard.press("Shift+ArrowLeft")
        expect(tab.locator("[data-state=active] a")).to_be_focused()
        tab.keyboard.press("Enter")

        tab.get_by_role("link", name="Close…").click()
        tab.get_by_label("Conclusion", exact=True).fill("Events wait in a table.")
        press(tab, "Continue")
        text = tab.get_by_label("Text", exact=True)
        text.fill(text.input_value() + "\nDelivery is at least once.")
        press(tab, "Continue")
        tab.get_by_label("Title of the episode").fill("Choosing the outbox")

        tab.context.clear_cookies()
        tab.get_by_role("button", name="Close the item").click()
        expect(tab.get_by_role("alert")).to_contain_text("You are signed out")
        sign_in(tab.context.new_page(), server, "maintainer").close()
        press(tab, "Close the item")

        results = tab.locator(".conclusion")
        results.get_by_role("link", name="Choosing the outbox").click()
        expect(tab.locator("article .prose")).to_contain_text(
            "A broker: ruled out. It ignores rollbacks."
        )
        tab.go_back()
        results.get_by_role("link", name="An outbox table").click()
        expect(tab.locator("article .meta")).to_contain_text("Approved")
        expect(tab.locator("article .prose p")).to_have_text(
            ["Never lose an event.", "Events wait in a table.", "Delivery is at least once."]
        )
        expect(tab.locator(".findings")).to_have_count(0)
        tab.get_by_role("link", name="Trail").first.click()
        expect(tab.get_by_role("link", name="Where do events wait?")).to_be_visible()

        tab.goto(board)
        expect(tab.locator(".item-card > a")).to_have_text(["Load test"])
