import random

import pytest

from kb.actions.arranging import place_beside, restore_branch, trash_branch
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
