from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import Schedule

from kb.access import Actor
from kb.actions.changesets import open_changeset, undo_changeset
from kb.actions.decisions import Seen, decide_together
from kb.actions.dream_limits import QueueFull
from kb.actions.proposals import propose, reject_proposal
from kb.actions.rejections import AlreadyRejected
from kb.errors import InvalidInput
from kb.jobs.schedules import install_schedules
from kb.models import Proposal, Rejection
from kb.review.queue import queue_of


@pytest.fixture
def log(make_page):
    return make_page("Log", "It failed. It hung.")


@pytest.fixture
def dream(space, log, make_page):
    page = make_page("Note", "old")

    def make(text, score=0.5, quote="It failed.", actor=None):
        return propose(
            actor=actor or Actor.dreaming(space),
            artifact_id=page.pk,
            base_version=1,
            changes={"body": text},
            evidence=[{"target": f"page:{log.pk}", "quote": quote}] if quote else [],
            score=score,
        )

    return make


@pytest.fixture
def dream_page(space, log, make_page):
    def make(title, score=0.5, quote="It failed."):
        body = f'So.[^1]\n\n[^1]: [[Log]] "{quote}"' if quote else "So."
        return make_page(title, body, kind="lesson", actor=Actor.dreaming(space), score=score)

    return make


def a_month_passes():
    Proposal.objects.update(renewed_at=timezone.now() - timedelta(days=31))
    install_schedules()
    return import_string(Schedule.objects.get(func__contains="ignored_proposals").func)


@pytest.mark.parametrize("quote", ["", "It worked."])
def test_no_evidence_no_proposal(dream, dream_page, space, quote):
    for make in (dream, dream_page):
        with pytest.raises(InvalidInput):
            make("New", quote=quote)
    assert (Proposal.objects.count(), space.artifacts.count()) == (0, 2)


@pytest.mark.parametrize("score", [-1, 2, float("nan")])
def test_a_score_is_from_0_to_1(dream, score):
    with pytest.raises(InvalidInput, match="score"):
        dream("new", score)


def test_twenty_stay_open_best_first(admin, agent, space, dream, dream_page):
    worst = dream_page("Worst", 0.01)
    second_worst = dream("second worst", 0.02)
    for number in range(10, 28):
        dream(f"text {number}", number / 100)
    by_agent = dream("an agent's", actor=agent)
    with pytest.raises(QueueFull):
        dream("no better", 0.01)

    dream("better", 0.9)
    dream_page("Best", 0.95)

    scores = [item.score for item in queue_of(admin, space)]
    assert scores == [0.95, None, 0.9, *(number / 100 for number in range(27, 9, -1))]
    for row in (worst, second_worst, by_agent):
        row.refresh_from_db()
    assert (bool(worst.trashed_at), second_worst.state, by_agent.state) == (
        True,
        "displaced",
        "open",
    )
    assert not Rejection.objects.exists()
    assert dream("second worst", 0.8).state == "open"


def test_a_decision_frees_a_place_and_its_undo_keeps_the_limit(admin, space, dream, dream_page):
    page = dream_page("Lesson", 0.9)
    for number in range(19):
        dream(f"text {number}")
    items = [Seen("page", page.pk, (1,))]
    decided = decide_together(actor=admin, space=space, items=items, accept=False)
    with pytest.raises(AlreadyRejected):
        dream_page("Lesson", 1, quote="It hung.")
    last = dream("fits now", 0.1)

    undo_changeset(actor=admin, changeset_id=decided.changeset.pk)

    assert len(queue_of(admin, space)) == 20
    assert Proposal.objects.get(state="displaced") == last


def test_ignored_ones_expire_and_need_new_evidence(
    admin, agent, space, dream, dream_page, edit_page
):
    ignored, _ = dream("ignored"), dream("renewed")
    dream("an agent's", actor=agent)
    dream_page("Ignored")
    edit_page(dream_page("Taken up"), description="A person cares.")
    expire = a_month_passes()
    dream("renewed", quote="It hung.")
    dream("ignored")

    assert expire() == 3

    assert [item.title for item in queue_of(admin, space)] == ["Taken up", "Note", "Note"]
    assert Proposal.objects.get(pk=ignored.pk).state == "expired"
    for make, text in [(dream, "ignored"), (dream_page, "Ignored")]:
        with pytest.raises(InvalidInput, match="needs new evidence"):
            make(text)
        make(text, quote="It hung.")


def test_a_dream_repeats_nothing_rejected_undone_or_waiting(admin, space, dream, dream_page):
    reject_proposal(actor=admin, proposal_id=dream("rejected").pk)
    with pytest.raises(AlreadyRejected):
        dream("rejected", 1, quote="It hung.")

    actor = Actor.dreaming(space)
    actor = actor.within(open_changeset(actor=actor, space=space, kind="dream"))
    dream("undone", actor=actor)
    undo_changeset(actor=admin, changeset_id=actor.changeset.pk)
    with pytest.raises(InvalidInput, match="undid"):
        dream("undone")

    dream_page("Lesson")
    with pytest.raises(InvalidInput, match="already written"):
        dream_page("Lesson")
