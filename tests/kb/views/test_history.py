import pytest

from kb.actions.proposals import accept_proposal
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


@pytest.mark.parametrize("role", ["editor", "contributor"])
def test_a_restored_version_keeps_its_targets_and_is_checked_anew(
    request, role, browse, editor, make_page, edit_page
):
    source = make_page("Pool", "It holds 40. It is shared.")
    notes = '[^1]: [[Pool]] "It holds 40"\n[^2]: [[Pool]] "It is shared"'
    page = make_page("Page", f"See [[Pool]].\n\nIt holds 40.[^1]\n\nIt is shared.[^2]\n\n{notes}")
    edit_page(page, body="Nothing.")
    edit_page(source, title="Connections", body="It holds 60. It is shared.")
    make_page("Pool", "For swimming.")

    browse(request.getfixturevalue(role)).post(f"/p/{page.pk}/v/1/restore", {"base_version": 2})
    for proposal in Proposal.objects.all():
        accept_proposal(actor=editor, proposal_id=proposal.pk)

    restored = page.revisions.get(version=3)
    assert {link.target for link in restored.links.all()} == {source}
    assert list(restored.citations.order_by("number").values_list("cited_revision", "verdict")) == [
        (source.head_id, "stale"),
        (source.head_id, "supported"),
    ]
