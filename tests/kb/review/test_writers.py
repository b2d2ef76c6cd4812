"""A space that demands a second person."""

from dataclasses import replace

import pytest
from django.core.management import call_command

from kb.actions.approval import NeedsSecondPerson, approve_artifact, approve_together
from kb.actions.decisions import Seen, decide_together, reject_page
from kb.actions.proposals import accept_proposal, propose
from kb.models import Artifact, Role
from kb.review.writers import last_version_by_others


@pytest.fixture
def rule(make_page, space):
    page = make_page("Rule", "old", kind="instruction")
    space.needs_second_person = True
    space.save()
    return page


@pytest.fixture
def colleague(make_member):
    return make_member(Role.MAINTAINER)


def approve(actor, page, version=None):
    page.refresh_from_db()
    return approve_artifact(actor=actor, artifact_id=page.pk, version=version or page.version)


def edit_of(page, actor):
    page.refresh_from_db()
    changes = {"body": "proposed"}
    return propose(actor=actor, artifact_id=page.pk, base_version=page.version, changes=changes)


def in_force():
    return dict(Artifact.objects.exclude(approved=None).values_list("title", "approved__body"))


def test_nobody_approves_what_they_their_agent_or_their_import_wrote(
    rule, space, maintainer, colleague, agent, make_page, edit_page, import_files
):
    import_files({"AGENTS.md": "## Imported\n\nText."}, actor=maintainer, approve=True)
    pages = [
        make_page("Created", kind="cue", actor=maintainer, approve=True),
        make_page("Note", actor=maintainer, approve=True),
        make_page("By agent", kind="cue", actor=agent),
        edit_page(rule, actor=maintainer, body="new"),
        Artifact.objects.get(title="Imported"),
    ]
    versions = {page.pk: page.version for page in pages}
    items = [Seen("page", page.pk, (page.version,)) for page in pages]
    assert approve_together(actor=maintainer, versions=versions).keys() == versions.keys()
    assert decide_together(actor=maintainer, space=space, items=items, accept=True).done == []
    assert in_force() == {"Rule": "old"}
    assert approve_together(actor=colleague, versions=versions) == {}


def test_an_earlier_version_folded_in_counts(rule, maintainer, colleague, edit_page):
    page = edit_page(edit_page(rule, actor=maintainer, body="mine"), actor=colleague, title="Ours")
    for actor in (maintainer, colleague):
        with pytest.raises(NeedsSecondPerson):
            approve(actor, page)
    assert [last_version_by_others(a, page) for a in (maintainer, colleague)] == [None, 2]
    approve(colleague, page, 2)
    assert approve(maintainer, page).approved.title == "Ours"


def test_a_proposal_needs_someone_other_than_its_proposer(rule, maintainer, colleague, agent):
    proposal = edit_of(rule, agent)
    with pytest.raises(NeedsSecondPerson):
        accept_proposal(actor=maintainer, proposal_id=proposal.pk)
    accept_proposal(actor=colleague, proposal_id=proposal.pk)
    assert in_force() == {"Rule": "proposed"}


def test_a_proposal_stays_its_proposers_once_it_is_a_version(
    rule, maintainer, colleague, editor, edit_page
):
    edit_page(rule, actor=editor, title="Waiting")
    accept_proposal(actor=colleague, proposal_id=edit_of(rule, maintainer).pk)
    with pytest.raises(NeedsSecondPerson):
        approve(maintainer, rule)
    assert approve(colleague, rule).approved.body == "proposed"


def test_a_reviewer_who_rewords_becomes_a_writer(rule, maintainer, contributor):
    edited = replace(rule.content, body="reworded")
    accept_proposal(actor=maintainer, proposal_id=edit_of(rule, contributor).pk, edited=edited)
    assert in_force() == {"Rule": "old"}
    with pytest.raises(NeedsSecondPerson):
        approve(maintainer, rule)


def test_a_merge_is_no_way_in_for_ones_own_text(rule, maintainer, contributor, make_page):
    mine = make_page("Mine", "Trust me.", actor=maintainer)
    at = {"artifact_id": rule.pk, "base_version": 1}
    proposal = propose(actor=contributor, **at, operation="merge", absorbing={mine.pk: 1})
    with pytest.raises(NeedsSecondPerson):
        accept_proposal(actor=maintainer, proposal_id=proposal.pk)


def test_one_may_take_back_ones_own_edit(rule, maintainer, edit_page):
    edit_page(rule, actor=maintainer, body="new")
    page = reject_page(actor=maintainer, artifact_id=rule.pk, version=2)
    assert (page.approved.version, page.approved.body) == (3, "old")


def test_the_api_saves_and_does_not_approve(rule, maintainer, call_api):
    call, path = call_api(maintainer), f"/artifacts/{rule.pk}"
    new = {"title": "New", "kind": "cue", "status": "accepted"}
    created = call("POST", "/spaces/payments/artifacts", new).json()
    edited = call("PATCH", path, {"base_version": 1, "body": "new", "status": "accepted"}).json()
    refused = call("PATCH", path, {"base_version": 2, "status": "accepted"})
    assert (created["status"], edited["body"], edited["approved"]) == ("candidate", "new", False)
    assert (refused.status_code, in_force()) == (403, {"Rule": "old"})
    assert "second person" in refused.json()["detail"]


def test_the_command_imports_and_says_why_it_approved_nothing(rule, tmp_path, capsys):
    (tmp_path / "AGENTS.md").write_text("## Imported\n\nText.")
    call_command("ingest", str(tmp_path), "--space", "Payments", "--approve")
    assert "awaiting approval: 1. This space needs a second person" in capsys.readouterr().out
    assert in_force() == {"Rule": "old"}


def test_screens_say_so_in_place_of_the_button(
    rule, maintainer, colleague, browse, edit_page, import_files
):
    run = import_files({"AGENTS.md": "## Imported\n\nText."}, actor=maintainer)
    proposal = edit_of(edit_page(rule, actor=maintainer, title="Renamed"), maintainer)
    for path in [
        f"/p/{rule.pk}",
        f"/p/{rule.pk}/review",
        proposal.get_absolute_url(),
        f"/sources/{run.source_id}/approve",
        "/s/payments/review/all",
    ]:
        own, other = (browse(actor).get(path).text for actor in (maintainer, colleague))
        assert "another maintainer must" in own or "Needs a second person" in own, path
        offers = ['value="accept"' in html or "Approve version" in html for html in (own, other)]
        assert offers == [False, True], path
