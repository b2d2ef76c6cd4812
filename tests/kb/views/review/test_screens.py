import html
import re

import pytest

from kb.actions.proposals import propose
from kb.models import Artifact, Proposal

DECIDE = "/s/payments/review/decide"
BODY = "one!\n\ntwo\n\nthree\n"


def values(page, name):
    return [html.unescape(v) for v in re.findall(f'name="{name}" value="([^"]*)"', page.text)]


def text_box(page):
    return html.unescape(
        re.search(r'<textarea name="body"[^>]*>\n(.*?)</textarea>', page.text, re.S)[1]
    )


@pytest.fixture
def rule(make_page):
    return make_page("Rule", BODY, kind="instruction")


@pytest.fixture
def proposal(rule, agent, make_page):
    log = make_page("Log", "Before. It <b>failed</b>. After.")
    return propose(
        actor=agent,
        artifact_id=rule.pk,
        base_version=1,
        changes={"body": BODY.replace("one", "uno")},
        reason="<script>alert(1)</script>",
        evidence=[{"target": f"page:{log.pk}", "quote": "It <b>failed</b>."}],
    )


def test_an_empty_queue_says_what_gathers_there(browse, reader):
    for path in ["review", "review/all"]:
        assert "Nothing waits for review" in browse(reader).get(f"/s/payments/{path}").text


def test_a_proposal_shows_its_diff_its_evidence_and_its_consequence(
    browse, maintainer, proposal, edit_page
):
    edit_page(Artifact.objects.get(title="Log"), body="Rewritten.")
    client = browse(maintainer)
    page = client.get("/s/payments/review").text
    assert "<del>one</del><ins>uno</ins>" in page
    assert "Before. <mark>It &lt;b&gt;failed&lt;/b&gt;.</mark> After." in page
    assert "No longer there" in page
    assert "agents get it at once" in page
    assert "<script>alert" not in page
    source = client.get(f"/proposals/{proposal.pk}/evidence?n=1").text
    assert '<mark id="cited">It &lt;b&gt;failed&lt;/b&gt;.</mark>' in source


def test_others_can_read_but_not_decide(browse, reader, editor, proposal, make_page, agent):
    make_page("Fact", actor=agent)
    for actor in (reader, editor):
        page = browse(actor).get(proposal.get_absolute_url())
        assert ("<ins>uno</ins>" in page.text, values(page, "item")) == (True, [])
    assert "<h1>Fact</h1>" in browse(editor).get("/s/payments/review").text
    assert len(values(browse(editor).get("/s/payments/review/all"), "item")) == 1
    posted = {"item": f"proposal:{proposal.pk}:1", "decision": "accept"}
    assert browse(reader).post(DECIDE, posted).status_code == 403
    assert "maintainer role" in browse(editor).post(DECIDE, posted, follow=True).text
    assert Proposal.objects.get().state == "open"


def test_a_decision_on_what_has_changed_shows_it_again(browse, admin, proposal, rule, edit_page):
    client = browse(admin)
    item = values(client.get(proposal.get_absolute_url()), "item")
    edit_page(rule, body=BODY.replace("three", "3"))
    again = client.post(DECIDE, {"item": item, "decision": "accept"}, follow=True)
    assert "It has changed since you looked" in again.text
    assert "merges cleanly" in again.text
    client.post(DECIDE, {"item": values(again, "item"), "decision": "accept"})
    assert Artifact.objects.get(pk=rule.pk).approved.body == "uno!\n\ntwo\n\n3\n"


def test_a_clash_is_flagged_and_editing_it_loses_nothing(browse, admin, proposal, rule, edit_page):
    client, url = browse(admin), f"/proposals/{proposal.pk}/edit"
    rule = edit_page(rule, body=BODY.replace("one", "eins"))
    flagged = client.get(proposal.get_absolute_url()).text
    assert ("It clashes" in flagged, 'value="accept"' in flagged) == (True, False)

    form = client.get(url)
    assert (text_box(form), "<ins>uno</ins>" in form.text) == (rule.body, True)
    edit_page(rule, body=BODY.replace("one", "un"))
    mine = {"title": "Rule", "body": BODY.replace("one", "mine")}
    again = client.post(url, mine | {"item": values(form, "item")})
    assert (again.status_code, text_box(again)) == (422, mine["body"])
    assert "<del>eins</del><ins>un</ins>" in again.text

    client.post(url, mine | {"item": values(again, "item")})
    assert Artifact.objects.get(pk=rule.pk).approved.body == mine["body"]


def test_editing_first_keeps_an_edit_made_elsewhere_meanwhile(
    browse, admin, proposal, rule, edit_page
):
    client, url = browse(admin), f"/proposals/{proposal.pk}/edit"
    form = client.get(url)
    edit_page(rule, body=BODY.replace("three", "3"), tags=["kept"])
    mine = {"title": "Rule", "tags": "", "body": text_box(form).replace("uno", "ein")}
    client.post(url, mine | {"item": values(form, "item")})
    approved = Artifact.objects.get(pk=rule.pk).approved
    assert (approved.body, approved.tags) == ("ein!\n\ntwo\n\n3\n", ["kept"])


def test_a_bulk_decision_can_be_found_and_undone(browse, maintainer, agent, make_page):
    for title in "AB":
        make_page(title, kind="cue", actor=agent)
    make_page("Broken", 'So.[^1]\n\n[^1]: [[Nowhere]] "x"', actor=agent)
    client = browse(maintainer)
    items = values(client.get("/s/payments/review/all"), "item")
    posted = {"item": items, "decision": "accept", "from-list": ""}
    assert "“Broken”: It cannot be accepted yet" in client.post(DECIDE, posted, follow=True).text
    assert Artifact.objects.exclude(approved=None).count() == 2

    decided = client.get("/s/payments/review/decided").text
    assert "A and 1 other page" in decided
    client.post(re.search(r'action="(/changes/\w+/reopen)"', decided)[1])
    assert values(client.get("/s/payments/review/all"), "item") != []
    assert set(Artifact.objects.values_list("status", "approved")) == {("candidate", None)}


def test_an_imports_screen_decides_its_rules_and_retirements(browse, maintainer, import_files):
    import_files({"AGENTS.md": "## Old\n\nGo.\n\n## Same\n\nKeep.\n"}, approve=True)
    run = import_files({"AGENTS.md": "## Same\n\nKeep.\n\n## Good\n\nYes.\n\n## Bad\n\nNo.\n"})
    client, url = browse(maintainer), f"/sources/{run.source_id}/approve"
    retirement, good, bad = values(client.get(url), "item")

    rest = client.post(url, {"item": bad, "decision": "reject", "reason": "Wrong."}, follow=True)
    assert values(rest, "item") == [retirement, good]
    last = client.post(url, {"item": [retirement, good], "decision": "accept"})

    assert last.url == "/s/payments/agents"
    rules = Artifact.objects.filter(kind="instruction")
    assert dict(rules.values_list("title", "status")) == {
        "Old": "retired",
        "Same": "accepted",
        "Good": "accepted",
        "Bad": "rejected",
    }
    assert "“Wrong.”" in client.get(rules.get(title="Bad").get_absolute_url()).text


@pytest.mark.parametrize(
    "posted",
    [
        {"item": "page:x:1", "decision": "accept"},
        {"item": "page:aaaaaaaaaaaa:1" + "0" * 20, "decision": "accept"},
        {"item": "page:aaaaaaaaaaaa:1", "decision": "perhaps"},
        {"item": ["page:aaaaaaaaaaaa:1"] * 501, "decision": "reject"},
    ],
)
def test_a_malformed_decision_is_refused(browse, maintainer, posted):
    assert browse(maintainer).post(DECIDE, posted).status_code == 400


def test_proposing_a_merge_from_a_page(browse, contributor, editor, make_page):
    keeper = make_page("Refund rounding", "Half to even.\n")
    other = make_page("How a refund is rounded", "Like a bank.\n")
    make_page("Refund task", kind="workshop")
    client, url = browse(contributor), f"/p/{keeper.pk}/merge"
    assert values(client.get(url), "with") == [other.pk]
    form = client.get(url, {"with": other.pk, "compose": ""})
    assert text_box(form) == "Half to even.\n\n## How a refund is rounded\n\nLike a bank.\n"

    posted = {"base_version": 1, "absorb": values(form, "absorb"), "title": keeper.title}
    address = client.post(url, posted | {"body": "Half to even, like a bank."}).url
    item = values(browse(editor).get(address), "item")
    browse(editor).post(DECIDE, {"item": item, "decision": "accept"})

    assert Artifact.objects.get(pk=keeper.pk).body == "Half to even, like a bank."
    old = client.get(other.get_absolute_url()).text
    assert f'superseded by <a href="/p/{keeper.pk}">Refund rounding</a>' in old


def test_proposing_a_successor_from_a_page(browse, contributor, reader, make_page):
    old, new = make_page("Use cron"), make_page("Queues")
    client, url = browse(contributor), f"/p/{old.pk}/supersede"
    assert values(client.get(url, {"find": "queue"}), "with") == [new.pk]
    assert client.post(url, {"base_version": 1}).status_code == 422
    shown = client.post(url, {"base_version": 1, "with": new.pk}, follow=True)
    assert "sends readers on to “Queues”" in shown.text
    assert browse(reader).get(url).status_code == 403
