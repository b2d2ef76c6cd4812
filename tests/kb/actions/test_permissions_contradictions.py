"""Who may record, see and overrule a contradiction, and what becomes of one."""

import pytest

from kb.access import Actor
from kb.actions import contradictions
from kb.actions.approval import approve_artifact
from kb.actions.changesets import open_changeset, undo_changeset
from kb.actions.contradictions import Against, Fix
from kb.actions.proposals import accept_proposal
from kb.actions.removing_transcripts import delete_transcript
from kb.contradictions.reading import claim_of
from kb.contradictions.sides import sides_of
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.mcp.wording import page_line
from kb.models import Contradiction, Revision, Space
from kb.recall.recalling import recall
from tests.outdating import all_text
from tests.transcripts import send

CLAIM, ERROR = "Install with `npm ci`.", "npm ERR! no lockfile"


@pytest.fixture
def rule(make_page, admin):
    page = make_page("Installing", f"Be brief. {CLAIM}\n", kind="instruction")
    return approve_artifact(actor=admin, artifact_id=page.pk, version=1)


@pytest.fixture
def record(rule, contributor, space):
    runs = [send(contributor, space, key=key) for key in "ab"]
    dreaming = Actor.dreaming(space)
    dreaming = dreaming.within(open_changeset(actor=dreaming, space=space, kind="dream"))

    def make(**differences):
        given = {
            "actor": dreaming,
            "version": 1,
            "claim": CLAIM,
            "grounds": "runs",
            "against": [Against(run.steps.get(number=4), ERROR) for run in runs],
            "fix": Fix("It fails.", {"body": "Be brief. Install with `pnpm install`.\n"}),
        }
        return contradictions.record_contradiction(artifact_id=rule.pk, **given | differences)

    return make


def test_only_dreaming_records_and_only_maintainers_reinstate(
    record, rule, maintainer, editor, agent, outsider, space
):
    with pytest.raises(NotAllowed):
        record(actor=maintainer)
    row = record()
    assert rule.notifications.get(user=maintainer.user).kind == "suspended"
    with pytest.raises(NotAllowed):
        contradictions.lapse_contradiction(actor=maintainer, contradiction_id=row.pk)
    for actor, error in [(editor, NotAllowed), (agent, NotAllowed), (outsider, NotFound)]:
        with pytest.raises(error):
            contradictions.reinstate_page(actor=actor, artifact_id=rule.pk)
        with pytest.raises(error):
            contradictions.dismiss_contradiction(actor=actor, contradiction_id=row.pk)
        with pytest.raises(error):
            undo_changeset(actor=actor, changeset_id=row.changeset_id)
    assert "npm ci" not in all_text(editor, space)


def test_what_is_no_evidence_or_no_proof(record, rule, space):
    told = space.transcripts.first().steps.get(number=1)
    for wrong in ({"claim": "Use yarn."}, {"against": []}, {"against": [Against(told, "brief")]}):
        with pytest.raises(InvalidInput):
            record(**wrong)
    assert record(version=2) is None
    assert not record(grounds="model").is_proved


def test_it_shows_everywhere_and_one_click_reinstates(
    record, rule, maintainer, agent, browse, call_api, space
):
    client = browse(maintainer)
    assert "Suspended" not in client.get(rule.get_absolute_url()).text
    row = record()
    assert "<b>Suspended.</b>" in client.get(rule.get_absolute_url()).text
    for address in (row.get_absolute_url(), row.proposal.get_absolute_url()):
        html = client.get(address).text
        assert "<mark>Install with <code>npm ci</code>.</mark>" in html
        assert html.count(f"<mark>{ERROR}</mark>") == 2
    assert row.get_absolute_url() in client.get("/s/payments/contradictions?show=suspended").text
    found = call_api(maintainer)("GET", "/spaces/payments/search?q=installing").json()
    assert found["results"][0]["flag"] == "suspended"
    assert "suspended: proved wrong" in page_line(agent, rule)
    assert "suspended: proved wrong" in recall(actor=agent, space=space, question="installing").text

    client.post(f"/p/{rule.pk}/reinstate")
    assert "npm ci" in all_text(maintainer, space)
    assert record() is None
    assert not space.proposals.filter(state="open")
    assert not rule.notifications.filter(kind="suspended")


def test_it_follows_the_claim_through_edits_and_undoing(record, rule, edit_page, editor, admin):
    row = record()
    rule = edit_page(rule, title="Setting up", actor=editor)
    approve_artifact(actor=admin, artifact_id=rule.pk, version=2)
    row = Contradiction.objects.get()
    assert (row.is_suspension, row.revision.version) == (True, 2)

    review = open_changeset(actor=admin, space=rule.space, kind="approval")
    accept_proposal(actor=admin.within(review), proposal_id=row.proposal_id)
    assert Contradiction.objects.get().state == "fixed"
    undo_changeset(actor=admin, changeset_id=review.pk)
    row = Contradiction.objects.get()
    assert (row.is_suspension, row.proposal.state) == (True, "open")

    rule.refresh_from_db()
    rule = edit_page(rule, body="Install with `yarn`.", actor=editor)
    assert Contradiction.objects.get().is_suspension
    approve_artifact(actor=admin, artifact_id=rule.pk, version=rule.version)
    row = Contradiction.objects.get()
    assert (row.state, row.proposal.state) == ("fixed", "lapsed")


def test_private_removed_and_redacted_words_are_not_shown(
    record, rule, editor, admin, call_api, space
):
    row = record()
    Space.objects.update(has_private_transcripts=True)
    [seen] = call_api(editor)("GET", "/spaces/payments/contradictions").json()["items"]
    assert (seen["suspends"], seen["proposal"]) == (True, None)
    assert [(one["title"], one["quote"]) for one in seen["against"]] == [
        ("A private transcript", "")
    ]

    for transcript in space.transcripts.all():
        delete_transcript(actor=admin, transcript_id=transcript.pk)
    [sides] = sides_of(admin, [row])
    assert [one.title for one in sides.against] == ["A source that is gone"]
    assert "npm ci" not in all_text(admin, space)

    for body, claim in [(f"[redacted by request]. {CLAIM}", CLAIM), ("Install with [gone].", "")]:
        Revision.objects.filter(artifact=rule).update(body=body)
        assert claim_of(Contradiction.objects.get()) == claim
