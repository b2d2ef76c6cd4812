import pytest

from kb.actions.approval import ChangedSinceSeen
from kb.actions.changesets import undo_changeset
from kb.actions.decisions import Seen, decide_together
from kb.actions.proposals import propose
from kb.errors import NotAllowed, NotFound
from kb.models import Artifact, ChangeSet, Notification, Rejection
from kb.review.queue import queue_of


@pytest.fixture
def everything(make_page, edit_page, contributor, editor):
    """One item of each sort."""

    def proposal(title, kind="note", **more):
        page = make_page(title, "old", kind=kind)
        propose(actor=contributor, artifact_id=page.pk, base_version=1, **more)

    make_page("Candidate", actor=contributor)
    make_page("New rule", kind="instruction", actor=editor)
    edit_page(make_page("Saved", "old", kind="instruction"), actor=editor, body="new")
    proposal("Edited", "instruction", changes={"body": "new"})
    proposal("Retired", "instruction", operation="retire")
    proposal("Superseded", "decision", operation="supersede", successor_id=make_page("Heir").pk)
    proposal("Keeper", operation="merge", absorbing={make_page("Absorbed", "more").pk: 1})


def seen(actor, space):
    return [
        Seen("proposal" if item.route == "proposal" else "page", item.id, item.versions)
        for item in queue_of(actor, space)
    ]


def states():
    return {
        page.title: (page.status, page.body, page.fields, page.approved and page.approved.body)
        for page in Artifact.objects.all()
    }


def told(kind):
    entries = Notification.objects.filter(kind=kind)
    return {(entry.artifact.title, entry.user.name.split()[0]) for entry in entries}


def test_accepting_everything(everything, maintainer, space):
    decided = decide_together(
        actor=maintainer, space=space, items=seen(maintainer, space), accept=True
    )
    assert (len(decided.done), decided.refused, queue_of(maintainer, space)) == (7, {}, [])
    assert {title: (state[0], state[3]) for title, state in states().items()} == {
        "Candidate": ("accepted", None),
        "New rule": ("accepted", ""),
        "Saved": ("accepted", "new"),
        "Edited": ("accepted", "new"),
        "Retired": ("retired", None),
        "Superseded": ("superseded", None),
        "Heir": ("accepted", None),
        "Keeper": ("accepted", None),
        "Absorbed": ("superseded", None),
    }


@pytest.mark.parametrize("accept", [True, False])
def test_proposers_are_told_and_an_undo_reopens_it_all(everything, maintainer, space, accept):
    before, items = states(), seen(maintainer, space)
    decided = decide_together(actor=maintainer, space=space, items=items, accept=accept)
    assert queue_of(maintainer, space) == []
    by_contributor = ["Candidate", "Edited", "Retired", "Superseded", "Keeper"]
    assert told("proposal-accepted" if accept else "proposal-rejected") == {
        *((title, "Contributor") for title in by_contributor),
        *((title, "Editor") for title in ["New rule", "Saved"]),
    }

    undo_changeset(actor=maintainer, changeset_id=decided.changeset.pk)

    assert states() == before
    assert {item.id for item in seen(maintainer, space)} == {item.id for item in items}
    assert not Rejection.objects.exists()


def test_an_editor_decides_what_does_not_steer(everything, editor, maintainer, space):
    decided = decide_together(actor=editor, space=space, items=seen(editor, space), accept=False)
    assert len(decided.done) == 2
    assert [type(error) for error in decided.refused.values()] == [NotAllowed] * 5

    rest = decide_together(
        actor=maintainer, space=space, items=seen(editor, space)[1:2], accept=False
    )
    with pytest.raises(NotAllowed):
        undo_changeset(actor=editor, changeset_id=rest.changeset.pk)


@pytest.mark.parametrize("accept", [True, False])
def test_what_changed_since_it_was_seen_is_left(admin, agent, space, make_page, edit_page, accept):
    page = make_page(actor=agent)
    items = seen(admin, space)
    edit_page(page, actor=agent, body="Slipped in.")
    decided = decide_together(actor=admin, space=space, items=items, accept=accept)
    assert [type(error) for error in decided.refused.values()] == [ChangedSinceSeen]
    assert (Artifact.objects.get().status, ChangeSet.objects.count()) == ("candidate", 0)


def test_the_second_of_two_reviewers_changes_nothing(admin, maintainer, agent, space, make_page):
    make_page(kind="instruction", actor=agent)
    items = seen(admin, space)
    decide_together(actor=admin, space=space, items=items, accept=False)
    late = decide_together(actor=maintainer, space=space, items=items, accept=True)
    assert [str(error) for error in late.refused.values()] == ["This has already been decided."]


def test_an_item_of_another_space_is_not_decided_here(admin, space, other_space, make_page):
    page = make_page(space=other_space, status="candidate")
    items = [Seen("page", page.pk, (1,))]
    decided = decide_together(actor=admin, space=space, items=items, accept=True)
    assert [type(error) for error in decided.refused.values()] == [NotFound]
