import pytest

from kb.access import get_artifact
from kb.actions.approval import approve_artifact, approve_together, awaiting_approval, set_status
from kb.actions.artifacts import EditConflict
from kb.actions.proposals import accept_proposal, propose, reject_proposal
from kb.errors import InvalidInput


@pytest.fixture
def rule(make_page):
    return make_page("Rule", "one", kind="instruction")


def test_agents_read_the_approved_revision_while_an_edit_waits(
    rule, edit_page, editor, agent, space
):
    page = edit_page(rule, actor=editor, body="two")
    assert (page.revision_for(agent).body, page.revision_for(editor).body) == ("one", "two")
    assert list(awaiting_approval(editor, space)) == [page]


def test_a_maintainers_edit_approves_itself_but_nobody_elses(rule, edit_page, editor):
    page = edit_page(rule, body="two")
    assert page.approved.body == "two"
    page = edit_page(edit_page(page, actor=editor, body="unseen"), title="Renamed")
    assert page.approved.body == "two"


def test_approval_names_the_version_that_was_seen(admin, rule, edit_page, editor):
    edit_page(edit_page(rule, actor=editor, body="seen"), actor=editor, body="unseen")
    assert approve_artifact(actor=admin, artifact_id=rule.pk, version=2).approved.body == "seen"


def test_a_retired_page_needs_approving_again(admin, rule):
    set_status(actor=admin, artifact_id=rule.pk, status="retired")
    assert set_status(actor=admin, artifact_id=rule.pk, status="accepted").approved is None
    with pytest.raises(InvalidInput):
        set_status(actor=admin, artifact_id=rule.pk, status="splendid")


@pytest.mark.parametrize("newer", [0, 1])
def test_approving_together_supersedes_in_either_order(admin, make_page, edit_page, newer):
    pages = [make_page(title, kind="decision", status="candidate") for title in "AB"]
    pages.sort(key=lambda page: page.pk)
    old = pages[1 - newer]
    new = edit_page(pages[newer], body=f"supersedes: [[{old.title}]]")
    assert approve_together(actor=admin, versions={old.pk: 1, new.pk: 2}) == {}
    statuses = [get_artifact(admin, page.pk).status for page in (old, new)]
    assert statuses == ["superseded", "accepted"]


def propose_body(actor, page, **more):
    return propose(
        actor=actor, artifact_id=page.pk, base_version=1, changes={"body": "new"}, **more
    )


def test_an_accepted_proposal_merges_and_is_decided_once(admin, agent, rule, edit_page):
    proposal = propose_body(agent, rule)
    edit_page(rule, title="Renamed")
    accept_proposal(actor=admin, proposal_id=proposal.pk)
    approved = get_artifact(admin, rule.pk).approved
    assert (approved.title, approved.body) == ("Renamed", "new")
    with pytest.raises(InvalidInput, match="already accepted"):
        reject_proposal(actor=admin, proposal_id=proposal.pk)


def test_a_conflicting_proposal_stays_open(admin, agent, rule, edit_page):
    proposal = propose_body(agent, rule)
    edit_page(rule, body="other")
    with pytest.raises(EditConflict):
        accept_proposal(actor=admin, proposal_id=proposal.pk)
    assert rule.proposals.get().state == "open"


def test_a_repeated_proposal_adds_its_evidence(agent, rule, make_page):
    target = f"page:{make_page('Log', 'It failed. It hung.').pk}"
    for quote in ["It failed.", "It hung.", "It hung."]:
        propose_body(agent, rule, evidence=[{"target": target, "quote": quote}])
    assert [item["quote"] for item in rule.proposals.get().evidence] == ["It failed.", "It hung."]


def test_a_proposals_evidence_is_checked(agent, rule, make_page, other_space):
    log, hidden = make_page("Log", "It failed."), make_page("Log", "Secret.", space=other_space)
    for item in [
        {"target": f"page:{log.pk}", "quote": "It worked."},
        {"target": f"page:{hidden.pk}", "quote": "Secret."},
        {"quote": "It failed."},
    ]:
        with pytest.raises(InvalidInput):
            propose_body(agent, rule, evidence=[item])
    assert not rule.proposals.exists()
