import json

import pytest
from django.core.management import CommandError, call_command

from dreaming import records
from dreaming.entities.upkeep import keep_entity_pages
from dreaming.jobs import request_dream
from dreaming.judging.asking import judge_runs
from dreaming.reports.reading import report_of
from kb.actions.transcripts import store_run
from kb.jobs.progress import Cancelled
from kb.jobs.running import run_triggered
from kb.models import Job
from kb.models.gateway import ModelCall
from tests.dreaming.judging.answers import ANSWERS, RUN
from tests.model_server import completion
from tests.runs import run_of


@pytest.fixture
def passes(monkeypatch):
    return lambda *wanted: monkeypatch.setattr("dreaming.jobs.passes", lambda: wanted)


def sweep(dream):
    records.count("room swept,rooms swept", 2)
    records.count("mouse,mice", 0)
    records.leave("room to sweep,rooms to sweep", 9)
    records.leave("room to sweep,rooms to sweep", 1)


def stumble(dream):
    raise ValueError("A secret title")


def test_a_failed_pass_stops_no_other_but_fails_the_command(passes, library, capsys):
    passes(stumble, keep_entity_pages)

    with pytest.raises(CommandError, match=r"failed in: Stumble \(ValueError\)"):
        call_command("dream", "--space", "payments", "--json")

    printed, job = json.loads(capsys.readouterr().out), Job.objects.get()
    assert (printed["state"], printed["changes"], job.error) == ("failed", 2, "ValueError")
    assert [one["error"] for one in printed["passes"]] == ["ValueError", ""]
    assert "secret title" not in str(vars(job))


def test_a_worker_tries_again_and_then_shows_it_as_partly_failed(passes, editor, space, browse):
    passes(stumble, sweep)
    job = request_dream(actor=editor, space=space)

    for _ in range(3):
        run_triggered(job.pk)

    report = report_of(editor, job.pk)
    assert (report.job.state, report.did) == ("failed", ["6 rooms swept"])
    assert "Partly failed" in browse(editor).get("/s/payments/dreams").text
    assert "<b>Stumble</b> stopped with" in browse(editor).get(report.url).text


def test_a_pass_that_runs_twice_keeps_its_error_until_the_next_attempt(passes, editor, space):
    errors = [ValueError()]

    def stumble_once(dream):
        if errors:
            raise errors.pop()

    passes(stumble_once, stumble_once)
    job = request_dream(actor=editor, space=space)

    run_triggered(job.pk)
    assert report_of(editor, job.pk).failures == [("Stumble once", "ValueError")]
    run_triggered(job.pk)
    assert report_of(editor, job.pk).failures == []


def test_cancelling_stops_every_pass(passes, dream):
    def cancel(dream):
        raise Cancelled

    passes(cancel, sweep)

    with pytest.raises(Cancelled):
        dream()

    job = Job.objects.get()
    assert (job.state, [part["name"] for part in job.parts]) == ("cancelled", ["cancel"])


def test_losing_the_spaces_lock_stops_every_pass(passes, dream, monkeypatch):
    def disconnect(dream):
        monkeypatch.setattr("dreaming.running.is_lock_lost", lambda: True)
        raise OSError

    passes(disconnect, sweep)

    with pytest.raises(OSError):
        dream()

    assert [part["name"] for part in Job.objects.get().parts] == ["disconnect"]


def test_the_command_says_what_was_done_and_left(passes, library, capsys):
    passes(sweep, keep_entity_pages)

    call_command("dream", "--space", "payments")

    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "2 pages changed."
    assert lines[1].startswith("  Sweep: 2 rooms swept, ")
    assert "Left for the next dream: 1 room to sweep." in lines
    assert lines[-1] == f"To take it back: lorewell undo {Job.objects.get().changeset_id}"


def test_a_models_calls_are_charged_to_their_pass(passes, dream, model, admin, space, settings):
    def someone_asks(dream):
        ModelCall.objects.create(space=space, user=admin.user, outcome="done", tokens=5_000)

    settings.LOREWELL_LLM_PRICE = 500
    store_run(actor=admin, space=space, run=run_of("a", *RUN))
    model.will(*map(completion, ANSWERS.values()))
    passes(someone_asks, judge_runs)

    report = report_of(admin, dream().pk)

    assert [(one.record.calls, one.record.tokens) for one in report.passes] == [(0, 0), (4, 480)]
    assert report.cost_in_words.endswith("4 model calls, 480 tokens, about $0.24")
