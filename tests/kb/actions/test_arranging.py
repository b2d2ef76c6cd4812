import random

import pytest

from kb.actions.approval import set_status
from kb.actions.arranging import place_beside, restore_branch, trash_branch
from kb.actions.changesets import undo_changeset
from kb.actions.decisions import Seen, decide_together
from kb.actions.tree import trash_artifact
from kb.errors import InvalidInput, NotAllowed
from kb.models import Artifact


def titles(**filters):
    pages = Artifact.objects.filter(trashed_at=None, **filters).order_by("position", "created_at")
    return [page.title for page in pages]


def test_any_reordering_gives_the_order_asked_for(editor, make_page):
    pages = {title: make_page(title, position=0) for title in "abcde"}
    expected, chance = list(pages), random.Random(3)

    for _ in range(30):
        moved, sibling = chance.sample(expected, 2)
        after = chance.random() < 0.5
        place_beside(
            actor=editor, artifact_id=pages[moved].pk, sibling_id=pages[sibling].pk, after=after
        )
        expected.remove(moved)
        expected.insert(expected.index(sibling) + after, moved)
        assert titles() == expected


def test_a_page_cannot_be_placed_inside_its_own_branch(editor, make_page):
    top = make_page("top")
    child = make_page("child", parent_id=top.pk)

    with pytest.raises(InvalidInput, match="under itself"):
        place_beside(actor=editor, artifact_id=top.pk, sibling_id=child.pk, after=True)


def test_no_page_is_hidden_under_a_workshop_item(make_page):
    with pytest.raises(InvalidInput, match="not in the tree"):
        make_page(parent_id=make_page(kind="workshop").pk)


def test_a_branch_comes_back_in_shape_without_what_was_trashed_before(editor, make_page):
    top = make_page("top")
    child = make_page("child", parent_id=top.pk)
    make_page("grandchild", parent_id=child.pk)
    trash_artifact(actor=editor, artifact_id=make_page("old", parent_id=top.pk).pk)

    trash_branch(actor=editor, artifact_id=top.pk)
    assert titles() == []
    restore_branch(actor=editor, artifact_id=top.pk)

    assert (titles(parent=top), titles(parent=child)) == (["child"], ["grandchild"])


def test_an_editor_cannot_trash_an_approved_rule_through_its_folder(editor, make_page):
    top = make_page("top")
    make_page("rule", kind="instruction", parent_id=top.pk)

    with pytest.raises(NotAllowed, match="maintainer"):
        trash_branch(actor=editor, artifact_id=top.pk)
    assert sorted(titles()) == ["rule", "top"]


@pytest.mark.parametrize("fate", ["rejected", "workshop"])
def test_a_page_that_leaves_the_tree_hides_no_others(fate, editor, make_page, edit_page):
    top = make_page("top")
    middle = make_page("middle", parent_id=top.pk)
    make_page("child", parent_id=middle.pk)
    trashed = trash_artifact(actor=editor, artifact_id=make_page("old", parent_id=middle.pk).pk)

    if fate == "rejected":
        set_status(actor=editor, artifact_id=middle.pk, status="rejected")
    else:
        edit_page(middle, kind="workshop")
    restore_branch(actor=editor, artifact_id=trashed.pk)

    assert sorted(titles(parent=top)) == ["child", "middle", "old"]


def test_undoing_a_rejection_puts_its_pages_back_under_it(editor, space, make_page):
    parent = make_page("parent", status="candidate")
    make_page("child", parent_id=parent.pk)
    items = [Seen("page", parent.pk, (1,))]
    decided = decide_together(actor=editor, space=space, items=items, accept=False)
    make_page("later", parent_id=parent.pk)
    assert titles(parent=parent) == []

    undo_changeset(actor=editor, changeset_id=decided.changeset.pk)

    assert titles(parent=parent) == ["child"]


def test_a_branch_can_be_rejected_all_at_once(editor, space, make_page):
    parent = make_page("parent", status="candidate")
    child = make_page("child", status="candidate", parent_id=parent.pk)
    items = [Seen("page", page.pk, (1,)) for page in (parent, child)]

    decide_together(actor=editor, space=space, items=items, accept=False)

    assert sorted(titles(status="rejected")) == ["child", "parent"]


def test_an_approved_page_moved_to_the_workshop_is_open_to_contributors(
    contributor, make_page, edit_page
):
    item = edit_page(make_page(approve=True), kind="workshop")

    assert edit_page(item, actor=contributor, body="Mine.").body == "Mine."
