import re

from django.utils.html import strip_tags

from kb.actions.approval import approve_artifact
from kb.actions.decisions import reject_page
from kb.actions.proposals import accept_proposal, propose
from kb.models import Artifact, Snapshot


def words(response):
    return " ".join(strip_tags(response.text.partition("<main")[2]).split())


def test_the_trail_tells_origin_changes_and_dependants_in_order(
    browse, editor, maintainer, import_files, make_page, edit_page
):
    make_page("Incident")
    import_files({"AGENTS.md": "## Pool\n\nKeep 40 connections."})
    rule = Artifact.objects.get(kind="instruction")
    edit_page(rule, actor=editor, body=f"{rule.body}\n\nDerived from: [[Incident]]")
    approve_artifact(actor=maintainer, artifact_id=rule.pk, version=2)
    make_page("Runbook", 'Implements: [[Pool]]\n\nForty.[^1]\n\n[^1]: [[Pool]] "40 connections"')

    trail = words(browse(editor).get(f"/p/{rule.pk}/trail"))

    expected = [
        "It was imported from AGENTS.md in handbook",
        "It derives from Incident",
        f"{maintainer.user.name} approved version 2",
        f"{editor.user.name} edited version 2",
        "Operator’s import created version 1",
        "Version 2 is in the agent files",
        "It is implemented by Runbook",
        "Forty.",
    ]
    assert re.search(".*".join(map(re.escape, expected)), trail), trail


def test_a_source_lists_the_claims_on_it_and_on_its_pages(browse, reader, import_files, make_page):
    run = import_files({"a.md": "# Incident\n\nAll 40 were waiting."})
    snapshot = Snapshot.objects.get()
    make_page("Direct", f'On the file.[^1]\n\n[^1]: [[source:{snapshot.pk}]] "All 40"')
    make_page("Indirect", 'On the page.[^1]\n\n[^1]: [[Incident]] "were waiting"')

    of_file = words(browse(reader).get(snapshot.get_absolute_url()))
    of_source = words(browse(reader).get(run.source.get_absolute_url()))

    assert "On the file." in of_file
    assert "On the page." in of_file
    assert "Direct note · 1 claim Indirect note · 1 claim" in of_source


def test_an_accepted_edit_names_who_proposed_it(browse, editor, agent, make_page):
    page = make_page()
    proposal = propose(actor=agent, artifact_id=page.pk, base_version=1, changes={"body": "New."})
    accept_proposal(actor=editor, proposal_id=proposal.pk)

    for url in (f"/p/{page.pk}/trail", f"/p/{page.pk}/history", "/s/payments/recent"):
        assert words(browse(editor).get(url)).count(f"proposed by {agent.user.name}’s agent") == 1


def test_a_rejected_edit_is_told_as_one(browse, editor, maintainer, make_page, edit_page):
    page = edit_page(make_page(approve=True), actor=editor, body="New.")
    reject_page(actor=maintainer, artifact_id=page.pk, version=2)

    trail = words(browse(editor).get(f"/p/{page.pk}/trail"))

    assert f"{maintainer.user.name} rejected an edit to it" in trail
