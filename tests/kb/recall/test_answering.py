import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from kb.access import Actor
from kb.holders import holders_containing
from kb.models import AuditEvent
from kb.recall.answering import ask
from kb.recall.limits import TooManyQuestions, count_question
from tests.model_server import completion, data_of, error

QUESTION = "How many connections does the pool hold?"
TRUE = {"source": 1, "quote": "holds 40 connections", "text": "Its pool holds 40 connections."}
FALSE = {"source": 1, "quote": "holds 40 connections", "text": "The pool holds 90 connections."}


@pytest.fixture
def run(reader, space, pool):
    return lambda question=QUESTION: ask(actor=reader, space=space, question=question)


def test_without_a_model_it_gives_the_passages_and_says_so(run, pool):
    answer = run()
    assert (answer.sentences, answer.notice) == ((), "This site has no language model.")
    assert answer.sources[0].passages[0].text == pool.body


def test_only_sentences_that_hold_are_given_and_nothing_is_written(run, model):
    model.will(completion({"sentences": [FALSE, TRUE]}))
    events = AuditEvent.objects.count()

    answer = run(f"{QUESTION} Zugzwang").as_json()
    assert answer["answer"] == "Its pool holds 40 connections. [1]"
    assert answer["sentences"][0]["quote"] == "The pool holds 40 connections."
    assert len(answer["dropped"]) == 1
    assert (AuditEvent.objects.count(), holders_containing("Zugzwang")) == (events, [])


@pytest.mark.parametrize(
    ("reply", "notice"),
    [
        (completion({"sentences": [FALSE]}), "bore out nothing"),
        (completion({"sentences": []}), "found no answer"),
        (error(503), "busy"),
    ],
)
def test_without_an_answer_the_passages_remain(run, model, reply, notice):
    model.will(reply)

    answer = run()
    assert notice in answer.notice
    assert (len(answer.sources), answer.sentences) == (1, ())


def test_the_cited_sources_are_numbered_first(run, model, make_page):
    make_page("Sizing", "We measured that the pool holds 40 connections.")
    model.will(completion({"sentences": [TRUE | {"source": 2}]}))

    answer = run()
    read = [source["about"] for source in data_of(model.requests[0])["sources"]]
    assert [source.title for source in answer.sources] == read[::-1]
    assert answer.sentences[0].source == 1


def test_the_model_is_not_asked_when_nothing_is_relevant(run, model):
    assert run("Who painted the Night Watch?").sources == ()
    assert model.requests == []


def test_generated_text_is_never_a_source(run, model, make_page, agent, space, pool):
    cited = f'{pool.body}[^1]\n\n[^1]: [[Connection pool]] "holds 40 connections"'
    make_page("Pool", cited, kind="entity", actor=Actor.dreaming(space))
    make_page("Guess", pool.body, actor=agent)
    model.will(completion({"sentences": []}))

    run()
    assert [source["about"] for source in data_of(model.requests[0])["sources"]] == [pool.title]


def test_an_edit_is_not_answered_from_the_cache(run, model, pool, edit_page):
    model.will(completion({"sentences": [TRUE]}))
    assert run().sentences == run().sentences != ()
    edit_page(pool, body="The pool holds 80 connections.")

    assert (run().sentences, len(model.requests)) == ((), 2)


def test_the_command_prints_the_answer_and_its_quotations(model, pool):
    model.will(completion({"sentences": [TRUE]}))
    out = io.StringIO()

    call_command("ask", QUESTION, "--space=payments", stdout=out)
    assert out.getvalue() == (
        "Its pool holds 40 connections. [1]\n\n"
        f"[1] Connection pool (note) /p/{pool.pk}\n    > The pool holds 40 connections.\n"
    )


def test_the_api_answers_until_a_person_has_asked_too_often(model, pool, call_api, reader, editor):
    model.will(completion({"sentences": [TRUE]}))
    request = ("POST", "/spaces/payments/ask", {"question": QUESTION})
    for _ in range(9):
        count_question(reader)

    assert call_api(reader)(*request).json()["sources"][0]["id"] == pool.pk
    refusal = call_api(reader, is_agent=True)(*request)
    assert (refusal.status_code, 0 < int(refusal["Retry-After"]) <= 60) == (429, True)
    assert call_api(reader)("GET", "/spaces/payments/recall?q=pool&select=1").status_code == 429
    assert call_api(reader)("GET", "/spaces/payments/recall?q=pool").status_code == 200
    assert call_api(editor)(*request).status_code == 200


def test_a_steady_asker_meets_the_hourly_limit(reader, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    for _ in range(60):
        count_question(reader)
        now += timedelta(seconds=10)

    with pytest.raises(TooManyQuestions, match="50 minutes"):
        count_question(reader)
