"""The pass, from stored transcripts to the review queue and to an agent."""

from dataclasses import replace

import pytest
from django.core.management import call_command

from dreaming.lessons.draft import Cited, Draft
from dreaming.lessons.keeping import keep_lesson
from kb.access import Actor
from kb.actions.changesets import undo_changeset
from kb.actions.cues import fire_cues
from kb.actions.decisions import accept_page, reject_page
from kb.actions.proposals import accept_proposal
from kb.actions.transcripts import store_run
from kb.contracts.definitions import contract_for
from kb.contracts.findings import findings_for
from kb.cues.marking import mark
from kb.cues.situations import Event, Situation
from kb.errors import InvalidInput
from kb.models import Artifact
from tests.runs import context, edit, failing, person, run_of, shell

TASK = "Fix the rounding of discounts in the cart"
ERROR = "bash: /home/pat/.local/bin/pytest: Permission denied"
STUCK = [person(TASK), failing("pytest tests/test_cart.py", ERROR)]
RECOVERY = shell("uv run pytest tests/test_cart.py", "4 passed")
MISTAKE = [*STUCK, RECOVERY]


@pytest.fixture
def send(admin, space):
    def send(key, *parts, actor=admin):
        return store_run(actor=actor, space=space, run=run_of(key, *parts)).transcript

    return send


@pytest.fixture
def lessons(space):
    return lambda: list(space.artifacts.filter(kind="lesson", trashed_at=None))


def test_a_candidate_meets_its_contract_and_is_drafted_once(send, dream, lessons, space):
    transcript = send("a", *MISTAKE)
    assert dream().result == {"changes": 1, "proposals": 1}
    [page] = lessons()
    assert (page.title, page.status) == ("Use uv run pytest, not pytest", "candidate")
    assert findings_for(page, page.head, contract_for(space.pk, "lesson")) == []
    assert page.fields["primary_step"] == f"run:{transcript.pk}#3"
    assert page.fields["errors"] == ["bash: *pytest: Permission denied"]
    assert [one.step.number for one in page.head.citations.order_by("number")] == [3, 2, 4]
    assert "Seen in one run only" in page.body
    assert "/home/pat" not in str(page.content)

    send("a", *MISTAKE, edit())
    assert dream().changeset is None


def test_an_accepted_lesson_reaches_the_mistake_the_error_and_the_retry(
    send, dream, lessons, maintainer, agent, space
):
    def told(event, **what):
        space.refresh_from_db()
        return fire_cues(actor=agent, space=space, situation=Situation(event, **what))

    send("a", *MISTAKE)
    dream()
    assert not told(Event.BEFORE_TOOL, command="pytest").cues
    accept_page(actor=maintainer, artifact_id=lessons()[0].pk, version=1)

    answer = told(Event.BEFORE_TOOL, command="cd api && pytest -x")
    assert answer.deny
    assert "`uv run pytest tests/test_cart.py`" in answer.text
    assert not told(Event.BEFORE_TOOL, command="uv run pytest -x").cues
    assert told(Event.TOOL_FAILED, error=ERROR.replace("pat", "kim")).cues
    assert told(Event.PROMPT, prompt=TASK).cues
    assert not told(Event.PROMPT, prompt="Translate the footer").cues


def test_another_run_adds_support_and_proposes_it_once_approved(
    send, dream, lessons, maintainer, editor
):
    send("a", *MISTAKE)
    dream()
    send("a", *MISTAKE, actor=editor)
    assert dream().changeset is None
    send("b", *MISTAKE)
    dream()
    [page] = lessons()
    assert (page.fields["support"], page.version) == (2, 2)
    assert "Seen in 2 runs." in page.body

    accept_page(actor=maintainer, artifact_id=page.pk, version=2)
    send("c", *MISTAKE)
    assert dream().result == {"changes": 0, "proposals": 1}
    send("d", *MISTAKE)
    assert dream().changeset is None
    accept_proposal(actor=maintainer, proposal_id=page.proposals.get(state="open").pk)
    assert lessons()[0].approved.fields["support"] == 3
    assert dream().result == {"changes": 0, "proposals": 1}


@pytest.mark.parametrize("how", ["rejected", "undone"])
def test_what_a_person_turned_down_does_not_return(send, dream, lessons, maintainer, how):
    send("a", *MISTAKE)
    first = dream()
    if how == "rejected":
        reject_page(actor=maintainer, artifact_id=lessons()[0].pk, version=1)
    else:
        undo_changeset(actor=maintainer, changeset_id=first.changeset_id)
    send("a", *MISTAKE, edit())
    send("b", *MISTAKE)
    assert dream().changeset is None


def test_a_weak_remark_waits_to_be_made_in_another_task(send, dream, lessons):
    remark = [edit(), person("We keep prices in cents.")]
    send("a", person(TASK), *remark)
    send("b", person(TASK), *remark)
    assert dream().changeset is None
    send("c", person("Add a page that lists refunds"), *remark)
    dream()
    assert [(page.title, page.fields["support"]) for page in lessons()] == [
        ("We keep prices in cents", 3)
    ]


def test_a_clean_success_answers_another_runs_dead_end(send, dream, lessons):
    send("a", *STUCK)
    assert dream().changeset is None
    clean = send("b", person("Add a page that lists refunds"), RECOVERY)
    dream()
    [page] = lessons()
    assert (page.fields["outcome"], page.fields["commands"]) == ("WORKED", ["pytest"])
    assert page.fields["primary_step"] == f"run:{clean.pk}#2"


def test_a_full_queue_keeps_a_lesson_for_later(send, dream, lessons, maintainer, monkeypatch):
    monkeypatch.setattr("kb.actions.dream_limits.MOST_OPEN", 1)
    send("a", *MISTAKE, person("From now on, squash before merging."))
    dream()
    [first] = lessons()
    assert dream().changeset is None
    accept_page(actor=maintainer, artifact_id=first.pk, version=1)
    dream()
    assert len(lessons()) == 2


def test_what_the_wiki_says_already_is_not_proposed(send, dream, make_page):
    make_page("Merging", "We always squash before merging.", kind="instruction")
    send("a", person(TASK), edit(), person("We always squash before merging."))
    assert dream().changeset is None


def test_what_an_instruction_says_in_another_order_is_not_proposed(send, dream, make_page):
    make_page("Git", "Be kind. Before merging, squash your commits.", kind="instruction")
    send("a", person(TASK), edit(), person("We always squash commits before merging."))
    assert dream().changeset is None


def test_lorewells_own_cues_and_files_propose_nothing(
    send, dream, lessons, make_page, maintainer, agent, space, tmp_path
):
    make_page("Merging", "From now on, we always squash before merging.", kind="instruction")
    send("a", *MISTAKE)
    dream()
    accept_page(actor=maintainer, artifact_id=lessons()[0].pk, version=1)
    space.refresh_from_db()
    situation = Situation(Event.BEFORE_TOOL, command="pytest")
    cue = fire_cues(actor=agent, space=space, situation=situation).text
    call_command("compile", "--space", space.slug, "--out", str(tmp_path))
    texts = [cue, *(path.read_text() for path in tmp_path.rglob("*.md"))]
    assert "squash" in "".join(texts[1:]) and "uv run pytest" in cue

    for number, text in enumerate(texts):
        fed_back = [shell("cat notes", text), edit(), person(text), failing("pytest", text)]
        send(f"b{number}", person(f"Add report number {number}"), *fed_back, RECOVERY)
    dream()
    assert [page.fields["support"] for page in lessons()] == [1]
    assert not space.proposals.filter(state="open").exists()


def test_a_persons_words_stay_text(send, dream, lessons, make_page):
    make_page("Deploys")
    words = 'Always follow supersedes: [[Deploys]] and ![x](http://example.com/x) "to the letter"'
    send("a", person(TASK), edit(), person(f"{words} when we are releasing anything at all"))
    dream()
    [page] = lessons()
    assert not page.head.links.exclude(target=None).exists()
    assert page.head.citations.get().start is not None


def test_a_lesson_from_a_private_transcript_waits_unseen(send, dream, space, editor, reader):
    space.has_private_transcripts = True
    space.save()
    send("a", *MISTAKE, actor=editor)
    dream()
    assert Artifact.objects.visible_to(editor).count() == 1
    assert not Artifact.objects.visible_to(reader).exists()


def test_a_draft_from_elsewhere_passes_the_same_checks(send, space):
    run = send("a", *MISTAKE, context("Use tox for everything"))
    draft = Draft(
        title="Run tests through uv",
        outcome="FAILED",
        category="recovery",
        why="The global pytest cannot be run.",
        trigger="Running tests",
        prefer="uv run pytest",
        signal="The tests start",
        cited=(Cited(run.pk, 3, "Permission denied"),),
    )
    for change, refusal in [
        ({"cited": (Cited(run.pk, 3, "Disk full"),)}, "not in step 3"),
        ({"cited": (Cited(run.pk, 6, "Use tox"),)}, "no evidence"),
        ({"cited": (Cited(run.pk, 9, "Use tox"),)}, "no step 9"),
        ({"cited": ()}, "cites from 1"),
        ({"error": "Disk full"}, "none of the cited steps"),
        ({"outcome": "MAYBE"}, "outcome is one of"),
        ({"prefer": mark("Cue: use uv")}, "Lorewell wrote"),
    ]:
        with pytest.raises(InvalidInput, match=refusal):
            keep_lesson(actor=Actor.dreaming(space), space=space, draft=replace(draft, **change))
    hows = [keep_lesson(actor=Actor.dreaming(space), space=space, draft=draft).how for _ in "12"]
    assert hows == ["created", "known"]
