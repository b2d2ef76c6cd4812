from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

import kb.mcp.server  # noqa: F401, as it registers the tools
from dreaming.consolidating import comparing
from dreaming.jobs import request_dream
from kb.actions.approval import mark_verified
from kb.actions.changesets import undo_changeset
from kb.actions.proposals import accept_proposal, reject_proposal
from kb.jobs.running import run_triggered
from kb.mcp.callers import Caller
from kb.mcp.calling import call_tool
from kb.models import Conflict, MissedSearch, Space
from kb.workshop.items import Item

SHARED = "All the workers share one connection pool."


def waiting(space):
    return list(space.proposals.filter(state="open").order_by("created_at"))


def reloaded(page):
    return type(page).objects.get(pk=page.pk)


def tool(agent, name, **arguments):
    return call_tool(Caller(agent, Space.objects.get(pk=agent.only_space_id)), name, arguments).text


@pytest.fixture
def twins(make_page):
    make_page("Design", "There is one pool, and it drains at night.")
    return [
        make_page("Shared pool", f'{SHARED}[^1]\n\n[^1]: [[Design]] "{quote}"', tags=[tag])
        for quote, tag in (("There is one pool", "db"), ("one pool", "ops"))
    ]


@pytest.fixture
def rivals(make_page):
    return [make_page("Pool size", f"The pool holds {size} connections.") for size in (40, 20)]


def test_a_cluster_becomes_one_page_with_all_its_evidence(twins, make_page, dream, space, admin):
    third = make_page("Shared pool", SHARED)
    linking = make_page("Tuning", f"Read [[page:{third.pk}|this]] first.")
    dream()
    [merge] = waiting(space)
    accept_proposal(actor=admin, proposal_id=merge.pk)
    keeper = reloaded(twins[0])
    assert keeper.body.startswith(f"{SHARED}[^1][^2]\n\n[^1]:")
    assert sorted(keeper.tags) == ["db", "ops"]
    assert [one.is_pinned for one in keeper.head.citations.all()] == [True, True]
    assert {reloaded(one).status for one in (twins[1], third)} == {"superseded"}

    dream()
    [repair] = waiting(space)
    assert (repair.artifact, repair.payload) == (
        linking,
        {"body": "Read [[Shared pool|this]] first."},
    )


def test_no_chain_joins_two_unlike_pages(make_page, dream, space):
    for ending in ("", "Ask Maria about the limits.", "Ask Tomas about the limits."):
        make_page("Shared pool", f"{SHARED} It drains at night and fills by day. {ending}")
    dream()
    assert [merge.absorbed.count() for merge in waiting(space)] == [1]


def test_two_candidates_merge_into_a_candidate(make_page, agent, dream, space, admin):
    pages = [make_page("Shared pool", SHARED + end, actor=agent) for end in (" It drains.", "")]
    dream()
    accept_proposal(actor=admin, proposal_id=waiting(space)[0].pk)
    assert [reloaded(page).status for page in pages] == ["candidate", "superseded"]


def test_a_dream_with_nothing_new_reads_no_text_and_writes_nothing(twins, rivals, dream):
    dream()
    with CaptureQueriesContext(connection) as queries:
        assert dream().changeset is None
    ours = [q["sql"] for q in queries if "kb_job" not in q["sql"] and "kb_audit" not in q["sql"]]
    assert [sql for sql in ours if '"body"' in sql or sql.startswith(("UPDATE", "DELETE"))] == []


def test_what_was_undone_or_rejected_is_not_redone(twins, rivals, dream, space, admin, edit_page):
    changeset = dream().changeset
    merge = space.proposals.get(operation="merge")
    reject_proposal(actor=admin, proposal_id=merge.pk)
    undo_changeset(actor=admin, changeset_id=changeset.pk)
    for page in (twins[0], rivals[0]):
        edit_page(page, tags=["touched"])
    assert dream().changeset is None
    assert (waiting(space), Conflict.objects.standing().count()) == ([], 0)


def test_a_merge_lapses_when_an_edit_sets_its_pages_apart(twins, dream, space, edit_page):
    dream()
    edit_page(twins[1], body="Reports are cached for an hour.")
    dream()
    assert space.proposals.get().state == "lapsed"


def test_the_budget_leaves_pages_for_the_next_dream(twins, space, admin, monkeypatch):
    monkeypatch.setattr(comparing, "PAGES_PER_DREAM", 1)
    counts = []
    for _ in range(3):
        run_triggered(request_dream(actor=admin, space=space).pk)
        counts.append(len(waiting(space)))
    assert (counts[0], counts[-1]) == (0, 1)


def test_a_conflict_shows_everywhere_until_a_page_is_corrected(
    rivals, dream, space, reader, agent, browse, call_api, edit_page
):
    old, new = rivals
    dream()
    [proposal] = waiting(space)
    assert (proposal.operation, proposal.artifact, proposal.successor) == ("supersede", old, new)
    client = browse(reader)
    assert "which is newer, says “The pool holds 20" in client.get(old.get_absolute_url()).text
    assert "This page is favoured" in client.get(new.get_absolute_url()).text
    assert "<mark>40</mark>" in client.get("/s/payments/conflicts").text
    assert f"Conflicts with /p/{new.pk}" in tool(agent, "read", page=old.pk)
    assert f"conflicts with /p/{old.pk}" in tool(agent, "recall", question="pool size")
    [listed] = call_api(reader)("GET", "/spaces/payments/conflicts").json()["items"]
    assert [side["page"]["id"] for side in listed["sides"]] == [new.pk, old.pk]
    assert call_api(reader)("GET", f"/artifacts/{old.pk}").json()["conflicts"] == [listed["id"]]

    edit_page(old, body="Ask the database team about the pool.")
    assert "disagrees" not in client.get(new.get_absolute_url()).text
    dream()
    assert (waiting(space), Conflict.objects.count()) == ([], 0)


def test_the_verified_page_is_favoured_and_an_unrelated_edit_makes_none_newer(
    rivals, dream, space, admin, edit_page
):
    old, new = rivals
    old = edit_page(old, tags=["db"])
    dream()
    assert waiting(space)[0].successor == new
    mark_verified(actor=admin, artifact_id=old.pk, version=old.version)
    dream()
    assert [one.successor for one in waiting(space)] == [old]


def test_a_page_that_says_more_is_not_superseded(make_page, dream, space):
    make_page("Compliance", "Audits are yearly. Database backups are kept for 90 days.")
    make_page("Backups", "Database backups are kept for 30 days.")
    dream()
    assert Conflict.objects.standing().count() == 1
    assert [one for one in waiting(space) if one.operation == "supersede"] == []


def test_a_line_that_each_page_fills_in_is_no_conflict(make_page, dream):
    for title, days in (("Kestrel", 3), ("Osprey", 7), ("Heron", 9)):
        make_page(title, f"Database backups are kept for {days} days.")
    dream()
    assert not Conflict.objects.exists()


def test_both_hold(rivals, dream, space, editor, reader, agent, browse, call_api, edit_page):
    dream()
    address = f"/conflicts/{Conflict.objects.get().pk}"
    assert browse(reader).post(f"{address}/both-hold").status_code == 403
    assert call_api(editor, is_agent=True)("PATCH", address, {"both_hold": True}).status_code == 403
    assert browse(editor).post(f"{address}/both-hold").status_code == 302
    edit_page(rivals[0], body="The pool holds\n40 connections. It is shared.")
    dream()
    assert (waiting(space), Conflict.objects.standing().count()) == ([], 0)


@pytest.mark.parametrize(
    ("written", "repaired"),
    [
        ("[[Relase checklist#Steps|it]]", "[[Release checklist#Steps|it]]"),
        ("[[release-checklist]]", "[[Release checklist|release-checklist]]"),
        ("[[Shipping]] and `[[Shipping]]`", "[[Release checklist]] and `[[Shipping]]`"),
        ("[[Release checklist 2]]", None),
        ("[[Please checklist]]", None),
        ("[[Stating]]", None),
    ],
)
def test_a_link_is_repaired_only_where_its_target_is_sure(
    written, repaired, make_page, edit_page, dream, space
):
    edit_page(make_page("Shipping"), title="Release checklist")
    make_page("Staging")
    make_page("Start", f"Read {written}.")
    dream()
    assert [one.payload["body"] for one in waiting(space)] == [f"Read {repaired}."] * bool(repaired)


def test_links_that_a_source_left_as_history_stay(import_files, dream, space):
    import_files(
        {
            "adr/0001-cron.md": "# 1. Use cron\n\n## Status\n\nSuperseded by [2](0002-queue.md)\n",
            "adr/0002-queue.md": "# 2. Use a queue\n\n## Status\n\nAccepted\n",
            "launch.md": "# Launch\n\nWe launch with [cron](adr/0001-cron.md).\n",
        }
    )
    assert space.artifacts.filter(status="superseded").exists()
    dream()
    assert [one for one in waiting(space) if one.via == "dream"] == []


def test_links_take_few_places_in_the_queue(make_page, dream, space, admin):
    make_page("Release checklist")
    for title in ("One", "Two", "Three", "Four"):
        make_page(title, "[[Relase checklist]]")
    dream()
    assert len(waiting(space)) == 3
    accept_proposal(actor=admin, proposal_id=waiting(space)[0].pk)
    dream()
    assert (len(waiting(space)), space.proposals.count()) == (3, 4)


def test_an_orphan_is_joined_to_the_page_that_it_names(make_page, dream, space):
    make_page("Release branch policy", "Branches are cut weekly.")
    make_page("Hotfixes", "A hotfix follows the release branch policy too.")
    make_page("Lunch", "The canteen opens at noon.")
    dream()
    [proposal] = waiting(space)
    assert proposal.payload == {"body": "A hotfix follows the [[release branch policy]] too."}


def test_orphans_ask_for_two_decisions_a_week(make_page, dream, space, admin):
    make_page("Release branch policy", "Branches are cut weekly.")
    make_page("Hotfixes", "A hotfix follows the release branch policy too.")
    make_page("Canteen opening hours", "Doors unlock at noon.")
    make_page("Visitors", "Show each guest the canteen opening hours.")
    make_page("Laptop loan scheme", "Spare machines live upstairs.")
    make_page("Travel", "Abroad, borrow through the laptop loan scheme.")
    dream()
    for proposal in waiting(space):
        accept_proposal(actor=admin, proposal_id=proposal.pk)
    dream()
    assert (waiting(space), space.proposals.count()) == ([], 2)
    space.proposals.update(created_at=timezone.now() - timedelta(weeks=1))
    dream()
    assert len(waiting(space)) == 1


class TestQuestions:
    @pytest.fixture
    def miss(self, browse, call_api, reader, editor, agent):
        def search_thrice():
            browse(reader).get("/s/payments/search", {"q": "rotate vault token"})
            call_api(editor)("GET", "/spaces/payments/search?q=vault+token+rotate")
            tool(agent, "recall", question="How do I rotate the vault token?")

        return search_thrice

    def test_it_is_asked_once_and_closed_by_an_answer(self, miss, dream, space, make_page, reader):
        miss()
        dream()
        question = space.artifacts.get(kind="workshop")
        assert (question.title, Item(question).type) == (
            "How do I rotate the vault token?",
            "question",
        )
        assert reader.user.name not in str(question.content)
        miss()
        assert dream().changeset is None
        answer = make_page("Vault", "Rotate the vault token from the admin console.")
        dream()
        assert Item(reloaded(question)).is_closed
        assert answer.pk in Item(reloaded(question)).conclusion

    def test_an_undone_one_is_not_asked_again(self, miss, dream, admin):
        miss()
        undo_changeset(actor=admin, changeset_id=dream().changeset_id)
        miss()
        assert dream().changeset is None

    def test_none_is_asked_that_is_answered_or_old(self, miss, dream, make_page):
        miss()
        MissedSearch.objects.update(created_at=timezone.now() - timedelta(days=61))
        assert dream().changeset is None
        MissedSearch.objects.all().delete()
        miss()
        make_page("Vault", "Rotate the vault token from the admin console.")
        assert dream().changeset is None

    def test_one_sitting_counts_once(self, browse, reader, dream):
        client = browse(reader)
        for query in ("vault token", "vault token", "token vault", "the vault token"):
            client.get("/s/payments/search", {"q": query})
        assert (MissedSearch.objects.count(), dream().changeset) == (3, None)

    def test_what_is_not_noted(self, browse, reader, agent, make_page, space):
        make_page("Vault", "Rotate the vault token.")
        client = browse(reader)
        secret = "ghp_" + "aB3dE5" * 6
        for query in ("vault token", "kafka tag:ops", f"whose is {secret}", "kafka " * 50, ""):
            assert client.get("/s/payments/search", {"q": query}).status_code == 200
        Space.objects.update(has_private_transcripts=True)
        tool(agent, "search", query="kafka")
        assert not MissedSearch.objects.exists()
