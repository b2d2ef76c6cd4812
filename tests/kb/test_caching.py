from kb.actions.accounts import rename_account
from kb.actions.approval import mark_verified
from kb.actions.contracts import set_contract
from kb.actions.ownership import set_owner
from kb.actions.proposals import propose
from kb.actions.tree import move_artifact, trash_artifact
from kb.caching import until_changed, while_same
from kb.models import Artifact, Space


def test_a_value_is_kept_until_its_own_space_changes(space, other_space, make_page):
    calls = []

    def read():
        space.refresh_from_db()
        return until_changed(space, "key", lambda: calls.append(1) or len(calls))

    assert (read(), read()) == (1, 1)
    make_page(space=other_space)
    assert read() == 1
    make_page()
    assert read() == 2


def test_a_kept_page_is_not_shown_to_someone_who_has_left(browse, reader, space, make_page):
    url = make_page().get_absolute_url()
    assert browse(reader).get(url).status_code == 200

    space.memberships.filter(user=reader.user).delete()

    assert browse(reader).get(url).status_code == 404


def test_a_kept_page_follows_its_authors_name(browse, editor, make_page):
    url = make_page(actor=editor).get_absolute_url()
    browse(editor).get(url)

    rename_account(actor=editor, name="Renamed")

    assert "by Renamed" in browse(editor).get(url).text


def test_a_page_shows_every_change_around_it_at_once(browse, admin, space, make_page, edit_page):
    origin = make_page("Origin")
    page = make_page("Page", "Derived from: [[Origin]] and [[Later]]")
    client = browse(admin)

    def toggles(words, change):
        before = words in client.get(page.get_absolute_url()).text
        change()
        return before != (words in client.get(page.get_absolute_url()).text)

    at = {"actor": admin, "artifact_id": page.pk}
    assert toggles("redlink", lambda: make_page("Later"))
    assert toggles("Linked from", lambda: make_page("Linking", "[[Page]]"))
    assert toggles("has changed since", lambda: edit_page(origin, body="New."))
    assert toggles("has changed since", lambda: mark_verified(**at, version=1))
    assert toggles("Pages under Origin", lambda: move_artifact(**at, parent_id=origin.pk))
    assert toggles("See the proposal", lambda: propose(**at, base_version=1, changes={"body": "x"}))
    tighter = {"kind": "note", "definition": {"sections": {"Risks": []}}}
    assert toggles("no Risks section", lambda: set_contract(actor=admin, space=space, **tighter))
    assert toggles("redlink", lambda: trash_artifact(actor=admin, artifact_id=origin.pk))


def test_what_is_built_outlasts_writes_that_leave_its_rows_alone(space, make_page, edit_page):
    def built():
        space.refresh_from_db()
        titles = space.artifacts.filter(tags=["kept"]).values_list("title", flat=True)
        return while_same(space, "key", lambda: list(titles), set)

    page = make_page("Before", tags=["kept"])
    first = built()
    make_page("Another")
    assert built() is first
    edit_page(page, title="After")
    assert built() == {"After"}


def test_the_tree_outlasts_an_edit_of_text_and_no_other(browse, admin, space, make_page, edit_page):
    old, page = make_page("Old", kind="decision"), make_page("New", kind="decision")
    client = browse(admin)

    def tree_after(**changes):
        before = Space.objects.get(pk=space.pk).reshaped_at
        client.get("/s/payments/tree")
        edit_page(Artifact.objects.get(pk=page.pk), **changes)
        is_kept = Space.objects.get(pk=space.pk).reshaped_at == before
        return is_kept, client.get("/s/payments/tree").text

    assert tree_after(body="Other words.")[0]
    assert 'title="Renamed"' in tree_after(title="Renamed")[1]
    assert f'href="/p/{old.pk}" class="superseded"' in tree_after(body="Supersedes: [[Old]]")[1]


def test_counts_and_owners_follow_the_pages(browse, admin, editor, space, make_page, edit_page):
    page, client = make_page(actor=editor, tags=["before"]), browse(admin)
    space.memberships.filter(user=editor.user).delete()

    def shown():
        listed = client.get("/s/payments/pages").context
        kinds = [one["kind"] for one in client.get("/s/payments").context["kinds"]]
        return listed["tags"], kinds, editor.user in listed["people"]

    assert shown() == ([("before", 1)], ["note"], True)
    edit_page(page, tags=["after"])
    assert shown() == ([("after", 1)], ["note"], True)
    edit_page(Artifact.objects.get(pk=page.pk), kind="decision")
    assert shown() == ([("after", 1)], ["decision"], True)
    set_owner(actor=admin, artifact_id=page.pk, user=None)
    assert shown() == ([("after", 1)], ["decision"], False)
