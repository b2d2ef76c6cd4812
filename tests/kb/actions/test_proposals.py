from dataclasses import replace

import pytest

from kb.access import get_artifact
from kb.actions.approval import ChangedSinceSeen, set_status
from kb.actions.artifacts import EditConflict
from kb.actions.proposals import accept_proposal, propose
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.linking.backlinks import backlinks_of
from kb.review.outcomes import Outcome

THREE_LINES = "one\n\ntwo\n\nthree\n"


def edit_of(page, actor, **changes):
    return propose(actor=actor, artifact_id=page.pk, base_version=page.version, changes=changes)


def merge_of(page, *others, actor, **more):
    absorbing = {other.pk: other.version for other in others}
    at = {"artifact_id": page.pk, "base_version": page.version}
    return propose(actor=actor, **at, operation="merge", absorbing=absorbing, **more)


def now(page):
    page.refresh_from_db()
    return page


def test_acceptance_names_the_version_that_was_seen(admin, agent, make_page, edit_page):
    page = make_page(body=THREE_LINES)
    proposal = edit_of(page, agent, body=THREE_LINES.replace("one", "1"))
    edit_page(page, body=THREE_LINES.replace("three", "3"))
    with pytest.raises(ChangedSinceSeen):
        accept_proposal(actor=admin, proposal_id=proposal.pk, versions=[1])
    accept_proposal(actor=admin, proposal_id=proposal.pk, versions=[2])
    assert now(page).body == "1\n\ntwo\n\n3\n"


def test_a_clashing_proposal_can_be_reworded_and_keeps_its_own_text(
    admin, agent, make_page, edit_page
):
    page = make_page("Rule", "old", kind="instruction")
    proposal = edit_of(page, agent, body="theirs", title="Better title")
    outcome = Outcome(proposal, edit_page(page, body="ours"))
    assert outcome.content is None
    draft = outcome.draft([2])
    assert (draft.title, draft.body) == ("Better title", "ours")
    with pytest.raises(EditConflict):
        accept_proposal(actor=admin, proposal_id=proposal.pk)

    edited = replace(draft, body="both")
    accept_proposal(actor=admin, proposal_id=proposal.pk, versions=[2], edited=edited)

    assert (now(page).approved.title, page.approved.body) == ("Better title", "both")
    assert now(proposal).payload["body"] == "theirs"


def test_the_same_edit_of_a_later_version_is_one_proposal(agent, make_page, edit_page):
    page = make_page(body=THREE_LINES)
    first = edit_of(page, agent, body=THREE_LINES.replace("one", "1"))
    page = edit_page(page, body=THREE_LINES.replace("three", "3"))
    assert edit_of(page, agent, body=page.body.replace("one", "1")) == first


def test_a_proposal_that_brings_an_error_cannot_be_accepted(admin, agent, make_page):
    make_page("Log", "It failed.")
    page = make_page("Note", "Fine.")
    proposal = edit_of(page, agent, body='So.[^1]\n\n[^1]: [[Log]] "It worked."')
    with pytest.raises(InvalidInput, match="is not in “Log”"):
        accept_proposal(actor=admin, proposal_id=proposal.pk)
    assert (now(page).version, now(proposal).state) == (1, "open")


@pytest.fixture
def twins(make_page):
    log = make_page("Log", "It failed. It hung. It slept.")
    make_page("Pool", "A pool.")
    return log, *(
        make_page(title, f'{claim}[^1]\n\n[^1]: [[Log]] "{quote}"\n', tags=[title.lower()])
        for title, claim, quote in [
            ("Keeper", "It broke.", "It failed."),
            ("Other", "The [[Pool]] stalled, as `x[^1]` shows.", "It hung."),
        ]
    )


def test_a_merge_keeps_pins_and_link_targets(admin, contributor, twins, make_page, edit_page):
    log, keeper, other = twins
    pool = other.head.links.get().target
    linking = make_page("Linking", "See [[Other]].")
    proposal = merge_of(keeper, other, actor=contributor)
    edit_page(log, title="Renamed log", body="It failed.")
    edit_page(pool, title="Renamed pool")

    accept_proposal(actor=admin, proposal_id=proposal.pk, versions=[1, 1])

    head = now(keeper).head
    assert [(c.quote, c.cited_revision.version, c.verdict) for c in head.citations.all()] == [
        ("It failed.", 1, "unclear"),
        ("It hung.", 1, "stale"),
    ]
    assert "`x[^1]`" in head.body
    assert head.links.get().target == pool
    assert (head.tags, head.aliases) == (["keeper", "other"], ["Other"])
    assert (now(other).status, linking.head.links.get().target) == ("superseded", other)
    assert [(b.title, b.relation) for b in backlinks_of(admin, keeper)] == [("Other", "supersedes")]
    assert make_page("Later", "See [[Other]].").head.links.get().target == keeper


def test_a_merge_may_not_drop_a_citation(admin, twins):
    _, keeper, other = twins
    with pytest.raises(InvalidInput, match=r"drops “It hung\.” from “Other”"):
        merge_of(keeper, other, actor=admin, changes={"body": keeper.body})
    proposal = merge_of(keeper, other, actor=admin)
    with pytest.raises(InvalidInput, match="drops"):
        accept_proposal(actor=admin, proposal_id=proposal.pk, edited=keeper.content)


def test_a_merge_takes_in_what_the_other_page_gained_since(admin, twins, edit_page):
    _, keeper, other = twins
    proposal = merge_of(keeper, other, actor=admin)
    edit_page(other, body="Added later.\n\n" + other.body)
    with pytest.raises(ChangedSinceSeen):
        accept_proposal(actor=admin, proposal_id=proposal.pk, versions=[1, 1])
    accept_proposal(actor=admin, proposal_id=proposal.pk, versions=[1, 2])
    assert "Added later." in now(keeper).body


def test_merging_a_rule_away_takes_a_maintainer(editor, make_page):
    proposal = merge_of(make_page(), make_page("Rule", kind="instruction"), actor=editor)
    with pytest.raises(NotAllowed):
        accept_proposal(actor=editor, proposal_id=proposal.pk)


def test_only_other_live_library_pages_of_the_space_can_be_merged(admin, make_page, other_space):
    page = make_page()
    for others in [[], [page], [make_page(kind="workshop")], [make_page(status="retired")]]:
        with pytest.raises(InvalidInput):
            merge_of(page, *others, actor=admin)
    with pytest.raises(NotFound):
        merge_of(page, make_page(space=other_space), actor=admin)


def test_a_supersession_names_a_successor_that_is_in_force(admin, agent, make_page):
    old = make_page("Old", kind="decision")
    new = make_page("New", kind="decision", status="candidate")
    proposal = propose(
        actor=agent, artifact_id=old.pk, base_version=1, operation="supersede", successor_id=new.pk
    )
    with pytest.raises(InvalidInput, match="“New” is still a candidate"):
        accept_proposal(actor=admin, proposal_id=proposal.pk)
    set_status(actor=admin, artifact_id=new.pk, status="accepted")

    accept_proposal(actor=admin, proposal_id=proposal.pk)

    old = get_artifact(admin, old.pk)
    link = old.head.links.get()
    assert (old.status, old.approved) == ("superseded", None)
    assert (link.relation, link.inverse, link.target) == ("supersedes", True, new)
