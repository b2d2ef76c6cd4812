from types import SimpleNamespace

import pytest

from kb.access import Actor
from kb.actions import artifacts, changesets, proposals, tree
from kb.models import Source, User
from tests.kb.actions.permissions import EDIT


@pytest.fixture
def actors(reader, contributor, editor, maintainer, agent, outsider, space, other_space):
    return {
        "reader": reader,
        "contributor": contributor,
        "editor": editor,
        "maintainer": maintainer,
        "agent": agent,
        "dream": Actor.dreaming(space),
        "outsider": outsider,
        "foreign dream": Actor.dreaming(other_space),
        "nobody": Actor(None),
    }


@pytest.fixture
def world(admin, space, make_page):
    def within():
        return admin.within(changesets.open_changeset(actor=admin, space=space, kind="import"))

    def proposal(page):
        changes = {"body": "Proposed."}
        return proposals.propose(actor=admin, artifact_id=page.pk, base_version=1, changes=changes)

    plain, steering = within(), within()
    note = make_page("Note", "Words.", actor=plain)
    rule = make_page("Rule", "See [[Note]].", kind="instruction", actor=steering)
    return SimpleNamespace(
        space=space,
        note=note,
        rule=rule,
        draft=make_page("Draft", kind="instruction", status="candidate"),
        task=make_page("Task", kind="workshop", fields={"alternatives": ["A"]}),
        lapsed=make_page("Lapsed", kind="workshop", status="retired"),
        entity=make_page("Entity", kind="entity", actor=Actor.dreaming(space)),
        trashed=tree.trash_artifact(actor=admin, artifact_id=make_page("Old").pk),
        edited=artifacts.edit_artifact(actor=admin, artifact_id=make_page("Edited").pk, **EDIT),
        candidate=make_page("Candidate", status="candidate"),
        plain=plain.changeset,
        steering=steering.changeset,
        for_note=proposal(note),
        for_rule=proposal(rule),
        source=Source.objects.create(space=space, kind="folder", name="docs", locator="docs"),
        user=User.objects.create(name="New", email="new@example.com"),
    )
