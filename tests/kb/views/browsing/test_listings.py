import re

import pytest

from kb.actions.approval import set_status
from kb.models import Artifact, ChangeSet


def listed(response):
    listing = response.text.partition('<ul class="listing">')[2].partition("</main>")[0]
    return re.findall(r'<a href="/p/\w+">([^<]+)', listing)


@pytest.fixture
def pages(make_page, editor):
    return [
        make_page("Alpha", tags=["ops", "db"]),
        make_page("beta", tags=["ops"], actor=editor),
        make_page("Gamma", kind="decision", status="candidate"),
    ]


def test_the_list_filters_by_kind_status_tag_and_owner(browse, reader, editor, pages):
    def having(**filters):
        return listed(browse(reader).get("/s/payments/pages", filters))

    assert having() == ["Alpha", "beta", "Gamma"]
    assert having(order="changed") == ["Gamma", "beta", "Alpha"]
    assert having(kind="decision") == having(status="candidate") == ["Gamma"]
    assert having(tag="ops") == ["Alpha", "beta"]
    assert having(tag="ops", owner=editor.user.pk) == ["beta"]


def test_each_tag_has_an_index_of_this_space_alone(browse, admin, pages, make_page, other_space):
    make_page("Elsewhere", tags=["ops", "pay"], space=other_space)

    html = browse(admin).get("/s/payments/tags").text

    assert re.findall(r'tag=\w+">(\w+)</a> <small>(\d)', html) == [("db", "1"), ("ops", "2")]


def test_a_bulk_action_does_what_it_may_and_can_be_undone(browse, editor, pages, make_page):
    rule = make_page("Rule", kind="instruction")
    client = browse(editor)
    ticked = {"pages": [pages[0].pk, pages[1].pk, rule.pk], "action": "trash"}

    after = client.post("/s/payments/pages/bulk", ticked, follow=True)

    assert listed(after) == ["Gamma", "Rule"]
    assert "“Rule” was left as it is. You need the maintainer role" in after.text
    client.post(f"/changes/{ChangeSet.objects.get().pk}/undo")
    assert len(listed(client.get("/s/payments/pages"))) == 4


def test_bulk_tagging_moving_owning_and_retiring(browse, editor, pages):
    def apply(**form):
        browse(editor).post("/s/payments/pages/bulk", {"pages": [pages[0].pk], **form})
        return Artifact.objects.get(pk=pages[0].pk)

    assert apply(action="tag", tag="#new").tags == ["ops", "db", "new"]
    assert apply(action="untag", tag="ops").tags == ["db", "new"]
    assert apply(action="move", target=pages[1].pk).parent == pages[1]
    assert apply(action="owner", owner=editor.user.pk).owner == editor.user
    assert apply(action="status", status="retired").status == "retired"


def test_recent_changes_count_an_import_once(browse, editor, import_files, make_page, edit_page):
    files = {"a.md": "# A", "b.md": "# B"}
    import_files(files)
    import_files(files)
    page = edit_page(make_page("Note"), actor=editor, body="New.")
    set_status(actor=editor, artifact_id=page.pk, status="retired")

    html = browse(editor).get("/s/payments/recent").text

    assert re.findall(r"<li>\s*<span>(.+)\s+<a[^>]+>([^<]+)", html) == [
        ("Editor 1 retired", "Note"),
        ("Editor 1 edited", "Note"),
        ("Operator created", "Note"),
        ("Operator imported", "3 pages"),
    ]


def test_the_palette_finds_titles_aliases_and_screens(browse, reader, make_page):
    make_page("Café retry policy", aliases=["Backoff"])
    make_page("Retry")

    def offered(query):
        html = browse(reader).get("/s/payments/jump", {"q": query}).text
        return re.findall(r'role="option"[^>]*><span[^>]*>([^<]+)', html)[:-1]

    assert offered("retry") == ["Retry", "Café retry policy"]
    assert offered("pol cafe") == offered("backoff") == ["Café retry policy"]
    assert offered("tras") == ["Trash"]
    assert offered("%") == []
