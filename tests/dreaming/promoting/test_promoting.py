"""Up the ladder and down again."""

from types import SimpleNamespace

import pytest

from dreaming.promoting.recasting import as_always_loaded
from kb.actions.changesets import undo_changeset
from kb.actions.contracts import set_contract
from kb.actions.cues import fire_cues
from kb.actions.decisions import accept_page
from kb.actions.feedback import give_feedback
from kb.actions.pins import pin_page
from kb.actions.transcripts import store_run
from kb.actions.use import count_use
from kb.compiling.agents import compile_agent_files
from kb.compiling.entries import whole_rule
from kb.compiling.hand_edits import wish_in
from kb.compiling.library import Library
from kb.content import Content
from kb.contracts.definitions import contract_for
from kb.contracts.findings import findings_for
from kb.cues.situations import Event, Situation
from kb.models import Role
from lorewell_client.agent_files.edits import Hunk
from tests.runs import agent_says, edit, failing, person, run_of, shell

PREFERENCE = "From now on, always write commit messages in the imperative mood."
WARNING = "Never edit a migration that has shipped. Last time it corrupted the orders table."
TASKS = ["Fix the cart's rounding", "Add a search box", "Upgrade the mailer"]


@pytest.fixture
def send(admin, space):
    return lambda key, *parts: store_run(actor=admin, space=space, run=run_of(key, *parts))


@pytest.fixture
def learn(send, dream, space, maintainer):
    """A lesson that dreaming drafted from a person's words in so many runs, accepted."""

    def learn(words, runs):
        for task in TASKS[:runs]:
            send(task, person(task), edit("db/0001.sql"), agent_says("Done."), person(words))
        dream()
        page = space.artifacts.get(kind="lesson")
        return accept_page(actor=maintainer, artifact_id=page.pk, version=page.version)

    return learn


@pytest.fixture
def agents_md(admin, space):
    return lambda: compile_agent_files(actor=admin, space=space).text


def test_what_people_keep_saying_is_always_loaded_until_there_is_no_room(
    learn, promote, accept, agents_md, make_page, wait, space, admin
):
    lesson = learn(PREFERENCE, runs=3)
    [proposal] = promote()
    assert (proposal.ground, proposal.figures[0][1]) == ("load always", 3)
    assert "imperative" not in agents_md()

    rule = accept(proposal)
    assert (rule.pk, rule.kind) == (lesson.pk, "instruction")
    assert findings_for(rule, rule.head, contract_for(space.pk, "instruction")) == []
    pins = [set(one.head.citations.values_list("step", "quote")) for one in (lesson, rule)]
    assert pins[0] == pins[1] and len(pins[0]) == 3
    assert "imperative mood" in agents_md()
    assert "The person said" not in agents_md()

    long = make_page("Long", "- Do it\n" * (199 - agents_md().count("\n")), kind="instruction")
    pin_page(actor=admin, artifact_id=long.pk)
    wait(days=31)
    [demotion] = promote()
    assert demotion.ground == "demote"
    assert accept(demotion).content == lesson.content


def test_twice_is_not_enough(learn, promote):
    learn(PREFERENCE, runs=2)
    assert promote() == []


def test_one_serious_correction_is_enough_for_a_cue(learn, promote, accept, agent, space):
    learn(f"No, that's wrong. {WARNING}", runs=1)
    [proposal] = promote()
    assert proposal.ground == "promote to a cue"
    assert "corrupted the orders table" in proposal.evidence[0]["quote"]
    cue = accept(proposal)
    assert findings_for(cue, cue.head, contract_for(space.pk, "cue")) == []
    space.refresh_from_db()
    situation = Situation(Event.BEFORE_TOOL, paths=("db/0001.sql",))
    answer = fire_cues(actor=agent, space=space, situation=situation)
    assert answer.deny
    assert "What goes wrong otherwise: Last time it corrupted the orders table." in answer.text


def test_no_promotion_into_a_contract_that_it_would_not_pass(learn, promote, admin, space):
    learn(PREFERENCE, runs=3)
    set_contract(actor=admin, space=space, kind="instruction", definition={"sections": {"Why": []}})
    assert promote() == []


def test_a_lesson_that_must_be_searched_for_becomes_a_cue_once_it_has_helped_three(
    make_page, make_member, promote, accept
):
    fields = {"trigger": "Changing a price", "prefer": "Use integer cents.", "observed": "Off by 1"}
    lesson = make_page("Prices are cents", kind="lesson", fields=fields)
    for _ in range(3):
        assert promote() == []
        give_feedback(actor=make_member(Role.CONTRIBUTOR), artifact_id=lesson.pk, verdict="helped")
    assert accept(promote()[0]).fields == {
        "when": "Changing a price",
        "prefer": "Use integer cents.",
        "consequence": "Off by 1",
        "strength": "advise",
    }


def test_a_cue_that_most_runs_follow_is_loaded_unless_it_is_grave(
    make_cue, fire, promote, accept, agents_md
):
    cue, other = make_cue(), make_cue("Back up", consequence="Data is lost.")
    fire(other, 12, effect="followed")
    fire(cue, 11, effect="followed")
    assert promote() == []
    fire(cue, effect="followed")
    [proposal] = promote()
    assert proposal.figures[:2] == [["Runs that followed it", 12], ["Runs in all", 24]]
    accept(proposal)
    assert "### Use pnpm\nApplies: Installing\n\nRun pnpm." in agents_md()


def test_a_short_instruction_that_is_read_daily_is_loaded(make_page, agent, wait, promote):
    fields = {"when": "Deploying", "placement": "search"}
    short = make_page("Deploys", "Use the pipeline.", kind="instruction", fields=fields)
    long = make_page("Runbook", "A step. " * 100, kind="instruction", fields=fields)
    for _ in range(10):
        wait(days=1)
        count_use(agent, [short.pk, long.pk])
    [proposal] = promote()
    assert (proposal.artifact, proposal.payload["fields"]["placement"]) == (short, "always")


def test_a_check_is_only_a_command_that_was_seen_to_catch_a_fault(
    make_page, send, promote, accept, agents_md
):
    for title, body in [
        ("Lint", "`ruff check .` must pass before a commit."),
        ("Types", "`mypy` must pass before a commit."),
        ("Slow", "Never run `ruff check .` before a rebase."),
    ]:
        make_page(title, body, kind="instruction", fields={"when": "Always"})
    fault = failing("ruff check .", "cart.py:1:1: F401 error: unused import")
    send("flaky", person("Go"), fault, shell("ruff check ."), edit(), shell("mypy"))
    send("a", person("Go"), fault, edit(), shell("ruff check ."))
    assert promote() == []
    send("b", person("Go"), fault, edit(), shell("cd api && ruff check ."))
    [proposal] = promote()
    assert len(proposal.evidence) == 4
    assert accept(proposal).title == "Lint"
    assert "Check with: `ruff check .`" in agents_md()


def test_a_grave_cue_that_is_ignored_becomes_one_task(make_cue, fire, promote, space, maintainer):
    cue = make_cue(consequence="Customers lose money.")
    fire(cue, 20, effect="ignored", mistake_returned=True)
    assert promote() == []
    task = space.artifacts.get(kind="workshop")
    assert task.title == "Write a check for “Use pnpm”"
    assert task.head.links.get().target == cue

    undo_changeset(actor=maintainer, changeset_id=promote.changeset.pk)
    fire(cue, effect="ignored", mistake_returned=True)
    promote()
    assert not space.artifacts.filter(kind="workshop", trashed_at=None)


def test_a_candidate_that_helped_moves_up_the_queue(send, dream, promote, agent, space):
    send("a", person(TASKS[0]), agent_says("Done."), person(PREFERENCE))
    dream()
    space.proposals.update(score=0.5)
    give_feedback(actor=agent, artifact_id=space.proposals.get().artifact_id, verdict="helped")
    promote()
    assert space.proposals.get().score == 0.7


def test_a_hand_edit_of_the_rule_keeps_its_background(make_page, admin, space):
    background = "\n\n## Where this comes from\n\nAn outage.\n"
    make_page("Tabs", f"Indent with tabs.{background}", kind="instruction")
    library = Library(admin, space)
    [rule] = library.rules
    assert whole_rule(library, rule, in_file="AGENTS.md", level=3) == "### Tabs\nIndent with tabs."
    hunks = [Hunk(1, 2, ["Indent with spaces."])]
    edit = SimpleNamespace(source=rule.source(3), path="AGENTS.md", length=2, hunks=hunks)
    assert wish_in(library, rule, edit).content.body == f"Indent with spaces.{background}"


def test_a_preference_stays_text_in_the_rule():
    fields = {"prefer": "# See [[Secrets]] and ![x](http://a) in `a[0]`", "primary_step": "run:a#1"}
    rule = as_always_loaded(Content(title="T", kind="lesson", body="Seen.", fields=fields))
    assert rule.body.partition("\n")[0] == (
        r"\# See \[\[Secrets\]\] and \!\[x\](http\://a) in `a[0]`"
    )
