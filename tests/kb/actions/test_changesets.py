import io
import json

import pytest
from django.core.management import CommandError, call_command

from kb.actions.approval import approve_artifact
from kb.actions.changesets import open_changeset, undo_changeset
from kb.actions.proposals import propose
from kb.actions.tree import move_artifact, trash_artifact
from kb.errors import InvalidInput
from kb.models import Artifact, Job


@pytest.fixture
def begin(admin, space):
    return lambda: admin.within(open_changeset(actor=admin, space=space, kind="import"))


@pytest.fixture
def undo(admin):
    return lambda actor: undo_changeset(actor=admin, changeset_id=actor.changeset.pk)


def now(page):
    return Artifact.objects.get(pk=page.pk)


def test_it_writes_inverse_revisions_and_trashes_what_was_made(begin, undo, make_page, edit_page):
    page, actor = make_page(body="old"), begin()
    edit_page(page, actor=actor, body="new")
    made = make_page(actor=actor)
    propose(actor=actor, artifact_id=page.pk, base_version=1, operation="retire")
    undone = undo(actor)
    assert (set(undone.reverted), undone.kept) == ({page, made}, [])
    assert [r.body for r in page.revisions.order_by("version")] == ["old", "new", "old"]
    assert now(made).trashed_at
    assert page.proposals.get().state == "withdrawn"
    with pytest.raises(InvalidInput, match="already undone"):
        undo(actor)


@pytest.mark.parametrize(("later", "left"), [("A\nB\n", "a\nB\n"), ("mine\nb\n", "mine\nb\n")])
def test_it_keeps_and_lists_later_edits(begin, undo, make_page, edit_page, later, left):
    actor = begin()
    page = edit_page(edit_page(make_page(body="a\nb\n"), actor=actor, body="A\nb\n"), body=later)
    assert undo(actor).kept == [page]
    assert now(page).body == left


@pytest.mark.parametrize("approved_later", [False, True])
def test_agents_get_back_what_they_had(admin, begin, undo, make_page, edit_page, approved_later):
    rule, actor = make_page(body="old", kind="instruction"), begin().importing()
    edit_page(rule, actor=actor, body="new")
    if approved_later:
        approve_artifact(actor=admin, artifact_id=rule.pk, version=2)
    undo(actor)
    assert (now(rule).approved.body, now(rule).has_unapproved_edit) == ("old", False)


def test_it_restores_a_superseded_approval(begin, undo, make_page):
    old, actor = make_page("Old", kind="decision"), begin()
    make_page("New", "supersedes: [[Old]]", kind="decision", actor=actor)
    assert (now(old).status, now(old).approved) == ("superseded", None)
    undo(actor)
    assert (now(old).status, now(old).approved) == ("accepted", old.head)


def test_change_sets_unwind_one_after_another(admin, begin, undo, make_page, edit_page):
    page, first, second = make_page(kind="decision", actor=admin.importing()), begin(), begin()
    approve_artifact(actor=first, artifact_id=page.pk, version=1)
    edit_page(page, actor=second, body="new")
    undo(second)
    undo(first)
    assert (now(page).body, now(page).approved) == ("", None)


def test_it_puts_the_tree_back(begin, undo, make_page, edit_page):
    parent = make_page()
    child, moved, actor = make_page(parent_id=parent.pk), make_page(parent_id=parent.pk), begin()
    edit_page(moved, actor=actor, body="new")
    folder = make_page(actor=actor)
    move_artifact(actor=actor, artifact_id=moved.pk, parent_id=folder.pk)
    trash_artifact(actor=actor, artifact_id=parent.pk)
    added_later = make_page(parent_id=folder.pk)
    undo(actor)
    assert [now(page).parent for page in (child, moved, added_later)] == [parent, parent, None]


def test_a_restored_link_finds_its_renamed_target(begin, undo, make_page, edit_page):
    target, page, actor = make_page("Pool"), make_page(body="[[Pool]]"), begin()
    edit_page(page, actor=actor, body="")
    edit_page(target, title="Renamed")
    undo(actor)
    assert now(page).head.links.get().target == target


def test_the_command_undoes_a_killed_import_and_lists_what_it_kept(
    begin, space, make_page, edit_page
):
    actor, out = begin(), io.StringIO()
    make_page(actor=actor)
    kept = edit_page(make_page("Kept", actor=actor), body="mine")
    Job.objects.create(space=space, kind="killed", state="running", changeset=actor.changeset)
    call_command("undo", actor.changeset.pk.upper(), "--json", stdout=out)
    result = json.loads(out.getvalue())
    assert (result["reverted"], result["kept"]) == (1, [{"id": kept.pk, "title": "Kept"}])
    with pytest.raises(CommandError, match="no such change set"):
        call_command("undo", "absent")
