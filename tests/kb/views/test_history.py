import pytest

from kb.models import Artifact, Proposal


@pytest.fixture
def page(make_page, edit_page):
    first = make_page("First", "Try five times.", tags=["a"])
    second = edit_page(first, title="Second", body="Try six times.", tags=[])
    return edit_page(second, body="Try eight times.")


def test_any_two_versions_compare_word_by_word(browse, reader, page):
    html = browse(reader).get(f"/p/{page.pk}/compare", {"from": 3, "to": 1}).text

    assert "Try <del>five</del><ins>eight</ins> times." in html


def test_restoring_adds_a_version(browse, editor, page):
    browse(editor).post(f"/p/{page.pk}/v/1/restore", {"base_version": 3})

    restored = Artifact.objects.get()
    assert (restored.version, restored.content) == (4, page.revisions.get(version=1).content)


def test_a_contributor_only_proposes_a_restore(browse, contributor, page):
    browse(contributor).post(f"/p/{page.pk}/v/1/restore", {"base_version": 3})

    assert (Artifact.objects.get().version, Proposal.objects.get().payload["title"]) == (3, "First")


def test_a_restore_does_not_overwrite_an_edit_that_it_has_not_seen(browse, editor, page):
    response = browse(editor).post(f"/p/{page.pk}/v/1/restore", {"base_version": 2})

    assert "changed the same place" in response.text
    assert Artifact.objects.get().body == "Try eight times."
