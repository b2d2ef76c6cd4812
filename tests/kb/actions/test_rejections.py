import pytest

from kb.actions.approval import approve_artifact, set_status
from kb.actions.changesets import undo_changeset
from kb.actions.decisions import reject_page
from kb.actions.proposals import accept_proposal, propose, reject_proposal
from kb.actions.rejections import AlreadyRejected
from kb.holders import holders_containing
from kb.models import Artifact, Proposal, Rejection
from kb.review import count_waiting

BODY = "one\n\ntwo\n\nthree\n"
RULES = "## Lint\n\nRun the linter.\n\n## Tests\n\nRun the tests.\n"


def edit_of(page, actor, old, new):
    changes = {"body": page.body.replace(old, new)}
    return propose(actor=actor, artifact_id=page.pk, base_version=page.version, changes=changes)


def reject(actor, page, **more):
    page.refresh_from_db()
    return reject_page(actor=actor, artifact_id=page.pk, version=page.version, **more)


def titled(title):
    return Artifact.objects.filter(title=title, trashed_at=None).latest("created_at")


def rejected_before(run):
    return [page["title"] for page in run.report["rejected_before"]]


def test_a_rejected_edit_does_not_come_back_on_a_later_version(
    admin, agent, contributor, make_page, edit_page
):
    page = make_page(body=BODY)
    reject_proposal(actor=admin, proposal_id=edit_of(page, agent, "one", "1").pk, reason="Words.")
    page = edit_page(page, body=BODY + "\nfour\n")

    with pytest.raises(AlreadyRejected, match=r"The reason given: “Words\.”"):
        edit_of(page, agent, "one", " 1 ")
    assert edit_of(page, agent, "one", "uno").state == "open"

    accept_proposal(actor=admin, proposal_id=edit_of(page, contributor, "one", "1").pk)
    assert not Rejection.objects.exists()


def test_a_rejected_candidate_does_not_come_back(admin, agent, contributor, make_page, edit_page):
    page = make_page("Use zeppelins", "They float.", actor=agent)
    reject(admin, edit_page(page, body="Reworded by the reviewer."))

    with pytest.raises(AlreadyRejected):
        make_page(
            "use  Zeppelins", 'They\nfloat.[^1]\n\n[^1]: [[Log]] "up"', actor=agent, tags=["x"]
        )
    other = make_page("Use zeppelins", "They are quiet.", actor=agent)
    with pytest.raises(AlreadyRejected):
        edit_page(other, actor=agent, body="They float.")
    assert make_page("Use zeppelins", "They float.", actor=contributor).status == "candidate"
    assert not [name for name in holders_containing("zeppelin") if "Rejection" in name]


def test_an_agent_is_told_through_the_api(admin, maintainer, call_api):
    call, new = call_api(maintainer, is_agent=True), {"title": "Tabs", "kind": "instruction"}
    page_id = call("POST", "/spaces/payments/artifacts", new).json()["id"]
    set_status(actor=admin, artifact_id=page_id, status="rejected", reason="We use spaces.")
    answer = call("POST", "/spaces/payments/artifacts", new)
    assert answer.status_code == 422
    assert "We use spaces." in answer.json()["detail"]


def test_a_rejection_holds_only_in_its_own_space(admin, import_files, other_space):
    import_files({"AGENTS.md": RULES})
    reject(admin, titled("Lint"))
    import_files({"AGENTS.md": RULES}, space=other_space)
    assert other_space.artifacts.get(title="Lint").status == "candidate"


def test_rejecting_a_saved_edit_puts_the_approved_text_back(
    admin, editor, agent, make_page, edit_page
):
    log = make_page("Log", "It failed.")
    text = 'So.[^1]\n\n[^1]: [[Log]] "It failed."\n'
    rule = make_page("Rule", text, kind="instruction")
    edit_page(rule, actor=editor, body="Anything goes.\n")
    edit_page(log, title="Renamed")

    page = reject(admin, rule)

    assert (page.version, page.approved.version, page.body) == (3, 3, text)
    assert page.approved.citations.get().cited_revision.artifact == log
    assert page.revisions.get(version=2).body == "Anything goes.\n"
    with pytest.raises(AlreadyRejected):
        edit_of(page, agent, text, "Anything goes.\n")


def test_a_rejected_rule_stays_rejected_through_imports_until_it_changes(
    admin, space, import_files
):
    first = import_files({"AGENTS.md": RULES})
    reject(admin, titled("Lint"))

    import_files({"AGENTS.md": RULES}, approve=True)
    assert (titled("Lint").status, count_waiting(admin, space)) == ("rejected", 0)

    copy = import_files({"CLAUDE.md": RULES}, folder="copy", approve=True)
    assert (copy.report["skipped"], rejected_before(copy)) == ([], ["Lint"])
    assert (titled("Lint").status, titled("Tests").approved.version) == ("rejected", 1)
    undo_changeset(actor=admin, changeset_id=copy.job.changeset_id)
    import_files({"CLAUDE.md": RULES}, folder="copy")
    assert titled("Lint").status == "rejected"

    lint = first.source.artifacts.filter(title="Lint")
    import_files({"AGENTS.md": RULES.replace("the linter", "ruff")})
    assert (lint.get().status, lint.get().approved) == ("candidate", None)
    assert rejected_before(import_files({"AGENTS.md": RULES})) == ["Lint"]
    assert lint.get().status == "rejected"


def test_a_rejected_change_at_the_source_does_not_come_back(admin, space, import_files):
    changed = {"AGENTS.md": RULES.replace("the linter", "nothing")}
    import_files({"AGENTS.md": RULES}, approve=True)
    import_files(changed)
    reject(admin, titled("Lint"))
    import_files({"AGENTS.md": RULES})

    run = import_files(changed | {"new.md": "# New\n\nText."}, approve=True)

    assert (rejected_before(run), run.report["created"]) == (["Lint"], 1)
    assert "the linter" in titled("Lint").body
    assert count_waiting(admin, space) == 0


def test_a_rejected_retirement_is_not_proposed_by_the_next_import(admin, import_files):
    without = {"AGENTS.md": RULES.partition("## Tests")[0]}
    import_files({"AGENTS.md": RULES}, approve=True)
    import_files(without)
    reject_proposal(actor=admin, proposal_id=Proposal.objects.get().pk)
    import_files({"AGENTS.md": RULES})

    assert rejected_before(import_files(without, approve=True)) == ["Tests"]
    assert (Proposal.objects.count(), titled("Tests").status) == (1, "accepted")


def test_approving_after_all_forgets_the_rejection(admin, agent, make_page):
    page = reject(admin, make_page(kind="cue", actor=agent))
    approve_artifact(actor=admin, artifact_id=page.pk, version=1)
    assert not Rejection.objects.exists()
