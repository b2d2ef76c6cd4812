import pytest
from django.utils.html import strip_tags

from kb.actions.cues import fire_cues
from kb.cues.situations import Event, Situation
from kb.models import Artifact, CueVectors, Firing

DRAFT = {
    "kind": "cue",
    "title": "Use a lease",
    "body": "Leases keep <commits>.",
    "field-when": "Rewriting a remote branch",
    "field-commands": "git push --force\r\nhg strip",
    "field-paths": "db/*.sql",
    "field-errors": "stale info",
    "field-strength": "interrupt",
}


def words(response):
    return " ".join(strip_tags(response.text).split())


@pytest.mark.parametrize(
    ("sort", "text", "said"),
    [
        ("command", "sudo git push -f", "It fires, and stops the call once in each run. Yes git"),
        ("command", "git push", "does not fire. No git push --force · it has no --force"),
        ("command", "(" * 99, "A command may nest at most 30 deep."),
        ("path", "db/1.sql", "Yes db/*.sql · it covers the file"),
        ("path", "../db/1.sql", "leads out of the repository"),
        (
            "error",
            "! [rejected] (Stale Info)",
            "It fires, as advice. Yes stale info · it is in the text",
        ),
        ("prompt", "Rewrite the remote", "Yes Telling words shared with its title"),
        ("prompt", "<task-notification>Rewrite the branch", "not a person’s prompt"),
    ],
)
def test_trying_explains_a_draft_and_keeps_nothing(browse, contributor, sort, text, said):
    sent = DRAFT | {"try-sort": sort, "try-text": text}

    assert said in words(browse(contributor).post("/s/payments/cues/try", sent))
    assert not Artifact.objects.exists()
    assert not Firing.objects.exists()


def test_a_lesson_can_be_tried_as_a_cue_is(browse, contributor):
    sent = DRAFT | {"kind": "lesson", "try-sort": "command", "try-text": "git push -f"}

    assert "It fires, and stops the call" in words(
        browse(contributor).post("/s/payments/cues/try", sent)
    )


def test_trying_compares_meaning_and_stores_no_vector(endpoint, browse, editor):
    sent = DRAFT | {"field-when": "At sea", "try-sort": "prompt", "try-text": "The ocean"}

    assert "It fires, as advice. Yes Its nearness in meaning is" in words(
        browse(editor).post("/s/payments/cues/try", sent)
    )
    assert not CueVectors.objects.exists()


def test_without_a_script_trying_returns_the_unsaved_draft(browse, maintainer, make_page):
    cue = make_page("Old", kind="cue", fields={"commands": ["ls"]})
    sent = DRAFT | {"base_version": 1, "try": 1, "try-sort": "command", "try-text": "git push -f"}

    for path in (f"/p/{cue.pk}/edit", "/s/payments/new"):
        response = browse(maintainer).post(path, sent)
        assert "It fires, and stops the call" in words(response)
        assert "Leases keep &lt;commits&gt;." in response.text
    assert list(Artifact.objects.values_list("title", "version")) == [("Old", 1)]


def test_members_see_how_often_a_cue_fired_and_maintainers_when(
    browse, reader, maintainer, agent, make_page, edit_page, space
):
    policy = make_page("Policy")
    fields = {"commands": ["ls"], "strength": "interrupt"}
    cue = make_page("Listing", kind="cue", fields=fields)
    make_page("Old rule", "derived-from: [[Policy]]", kind="cue", fields={"strength": "interrupt"})
    make_page("Proposed", kind="cue", actor=agent)
    edit_page(policy, body="Changed.")
    space.refresh_from_db()
    for run in "abb":
        situation = Situation(Event.BEFORE_TOOL, command="ls")
        fire_cues(actor=agent, space=space, situation=situation, run=run)

    listed = words(browse(reader).get("/s/payments/cues"))

    assert "Old rule Advise Stale “Policy” has changed. Agents are told so, and are not" in listed
    assert "Has not fired Listing Interrupt 2 firings" in listed
    assert "Proposed Not approved" in listed
    assert browse(reader).get(f"/p/{cue.pk}/firings").status_code == 403
    log = words(browse(maintainer).get(f"/p/{cue.pk}/firings"))
    assert "0 advised, 2 interrupted and 0 blocked, in 2 runs" in log
    assert f"Before a call, by command · version 1 · {maintainer.user.name}" in log


def test_cues_are_listed_by_title_and_a_lesson_by_what_it_says(browse, reader, make_page):
    for title in "EDCB":
        make_page(title, kind="cue", fields={"when": "Now"})
    make_page("A", kind="lesson", description="It needs a lease.", fields={"when": "fix my bug"})

    listed = words(browse(reader).get("/s/payments/cues"))

    rows = ["A Advise It needs a lease.", *(f"{title} Advise Now" for title in "BCDE")]
    assert " Has not fired ".join(rows) in listed
