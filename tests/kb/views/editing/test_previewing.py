import html
import re

import pytest


@pytest.fixture
def preview(browse, editor):
    client = browse(editor)
    return lambda **values: client.post("/s/payments/preview", {"title": "Draft", **values}).text


def suggestions(page):
    pattern = r'data-link="([^"]*)" data-phrase="[^"]*" data-line="(\d+)" data-column="(\d+)"'
    return [(html.unescape(a), int(b), int(c)) for a, b, c in re.findall(pattern, page)]


def test_names_in_prose_are_suggested_once_each(preview, make_page):
    make_page("Ledger")
    make_page("Ledger Service", aliases=["books"])
    make_page("Outbox")
    make_page("Linked")
    twin, _ = make_page("Twin"), make_page("Twin")
    body = (
        "# Outbox\n\n`outbox` outbox.py [outbox](https://example.com/outbox) outboxes\n\n"
        "```\noutbox\n```\n\n🙂 The ledger service, the books, Linked and [[Linked]].\n\n"
        "| a |\n|---|\n| twin |\n"
    )

    assert suggestions(preview(body=body)) == [
        ("[[ledger service]]", 8, 7),
        (f"[[page:{twin.pk}\\|twin]]", 12, 2),
    ]


def test_similar_pages_share_most_of_a_title(preview, make_page, other_space):
    page = make_page("Retry webhooks from the outbox")
    make_page("Holidays", "Retry the form. No webhooks.")
    make_page("Retry webhooks in secret", space=other_space)

    def similar(**values):
        return re.findall(r'<li class="clipped"><a[^>]*>([^<]*)', preview(**values))

    assert similar(title="Retrying a webhook") == [page.title]
    assert similar(title=page.title, page=page.pk, base_version=1) == []


def test_findings_follow_the_chosen_kind(preview):
    assert "It has no Alternatives section." in preview(kind="decision", body="## Context")
    assert "Alternatives" not in preview(kind="note", body="## Context")


def test_completion_links_by_id_where_a_title_is_not_enough(
    browse, editor, make_page, edit_page, other_space
):
    make_page("Pool sizing")
    make_page("Limits", aliases=["Pool limits"])
    make_page("Pool secrets", space=other_space)
    odd = make_page("Pool [old]")
    twins = [make_page("Pool") for _ in range(2)]
    renamed = make_page("Pool rules")
    linking = make_page("Linking", "[[Pool rules]]")
    edit_page(renamed, title="Rules")
    newer = make_page("Pool rules")

    query = {"q": "POOL", "page": linking.pk}
    offers = browse(editor).get("/s/payments/link-targets", query).json()["pages"]

    assert [offer["name"] for offer in offers[:2]] == ["Pool", "Pool"]
    assert {offer["link"] for offer in offers} == {
        "[[Pool sizing]]",
        "[[Pool limits]]",
        f"[[page:{odd.pk}|Pool (old)]]",
        f"[[page:{newer.pk}|Pool rules]]",
        *(f"[[page:{twin.pk}|Pool]]" for twin in twins),
    }
