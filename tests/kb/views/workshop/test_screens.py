import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kb.contracts.definitions import builtin_contracts
from kb.models import Artifact

BOARD = "/s/payments/workshop"


@pytest.fixture
def item(make_page):
    return lambda title, body="", **fields: make_page(title, body, kind="workshop", fields=fields)


@pytest.fixture
def client(browse, contributor):
    return browse(contributor)


def titles(response):
    columns = response.context.get("columns")
    cards = [card for c in columns for card in c.cards] if columns else response.context["cards"]
    return sorted(card.item.page.title for card in cards)


def submit(client, response, **changes):
    """Sends the closing form back as a browser would."""
    values = {**response.context["form"].data, "step": response.context["step"], **changes}
    sent = {name: re.sub(r"\r?\n", "\r\n", value) for name, value in values.items()}
    return client.post(response.request["PATH_INFO"], sent | {"go": changes.get("go", "on")})


def test_views_and_filters(client, item, make_page, agent):
    item("Plain")
    item("Asked", type="question", state="active")
    item("Done", state="closed")
    make_page("Lapsed", kind="workshop", status="retired")
    make_page("Delegated", kind="workshop", actor=agent)
    assert {
        query: titles(client.get(f"{BOARD}?{query}"))
        for query in ["", "type=task", f"owner={agent.user.pk}", "view=list&state=active"]
    } == {
        "": ["Asked", "Delegated", "Plain"],
        "type=task": ["Delegated", "Plain"],
        f"owner={agent.user.pk}": ["Delegated"],
        "view=list&state=active": ["Asked"],
    }
    assert titles(client.get(f"{BOARD}?view=closed")) == ["Done"]
    assert titles(client.get(f"{BOARD}?view=expired")) == ["Lapsed"]
    assert client.get(f"{BOARD}?owner=%00&type=x&view=x").text.count("By an agent") == 1


def test_query_counts_are_flat(client, item):
    def counts():
        found = []
        for path in (BOARD, f"{BOARD}?view=list", hub.get_absolute_url()):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            found.append(len(queries))
        return found

    hub = item("Hub", "\n\n".join(f"depends on: [[Part {n}]]" for n in range(12)))
    found = []
    for numbers in (range(1), range(1, 12)):
        for number in numbers:
            item(f"Part {number}", state="active")
            item(f"User {number}", "depends on: [[Hub]]")
        found.append(counts())
    assert found[0] == found[1]


@pytest.mark.parametrize("odd", [None, 7, "<b>x", [[], "closed", {"a": 1}], {"a": [1]}])
def test_odd_values_break_no_screen(client, call_api, maintainer, odd):
    fields = dict.fromkeys([*builtin_contracts()["workshop"].fields, "links"], odd)
    new = {"kind": "workshop", "title": "Odd", "fields": fields}
    made = call_api(maintainer)("POST", "/spaces/payments/artifacts", new).json()
    assert "field-value" in [finding["rule"] for finding in made["findings"]]
    assert titles(client.get(BOARD)) == titles(client.get(f"{BOARD}?view=list")) == ["Odd"]
    assert "<b>x" not in client.get(made["url"]).text
    client.post(f"{made['url']}/workshop/alternatives", {"do": "add", "text": "New"})
    step = submit(client, client.get(f"{made['url']}/workshop/close"), conclusion="Done.")
    assert submit(client, submit(client, step)).status_code == 302


def test_an_item_that_a_maintainer_accepts_stays_open_to_contributors(client, call_api, maintainer):
    call = call_api(maintainer)
    new = {"kind": "workshop", "title": "Task", "status": "accepted"}
    made = call("POST", "/spaces/payments/artifacts", new).json()
    call("PATCH", f"/artifacts/{made['id']}", {"base_version": 1, "status": "accepted"})
    moved = client.post(f"{made['url']}/workshop/state?view=board&type=task", {"state": "active"})
    assert moved.url == f"{BOARD}?view=board&type=task"
    assert Artifact.objects.get().fields == {"state": "active"}


def test_opening_an_item(client, editor):
    assert 'value="From a red link"' in client.get(f"{BOARD}/new?title=From+a+red+link").text
    form = {"title": "T", "type": "task", "owner": editor.user.pk, "body": "Typed\r\nnotes"}
    refused = client.post(f"{BOARD}/new", form | {"expires": "2001-01-01"})
    assert (refused.status_code, "Typed\r\nnotes" in refused.text) == (422, True)
    client.post(f"{BOARD}/new", form | {"expires": "2999-01-01"})
    page = Artifact.objects.get()
    assert (page.owner, page.body, page.status) == (editor.user, "Typed\nnotes", "accepted")


def test_a_reader_is_offered_no_control(browse, reader, item):
    page = item("Old", expires="2001-01-01", alternatives=["One"])
    for path in (BOARD, page.get_absolute_url()):
        text = browse(reader).get(path).text
        assert "2001" in text
        assert not re.search(r"/workshop/\w", text)


def test_reopening_revives(client, make_page):
    fields = {"state": "closed", "expires": "2001-01-01"}
    page = make_page(kind="workshop", fields=fields, status="retired")
    client.post(f"/p/{page.pk}/workshop/state", {"state": "open"})
    assert titles(client.get(BOARD)) == ["A page"]


def test_going_back_redrafts_only_what_was_not_edited(client, item):
    step = client.get(f"/p/{item('Task').pk}/workshop/close")
    assert submit(client, step, conclusion=" ").status_code == 422
    step = submit(client, step, conclusion="First.\nTry.")
    step = submit(client, submit(client, step, title="Mine", go="back"), conclusion="Second.")
    data = step.context["form"].data
    assert (data["title"], data["description"], data["body"]) == ("Mine", "Second.", "Second.\n")
    submit(client, submit(client, step), go="without-episode", episode_title="")
    assert sorted(Artifact.objects.values_list("kind", flat=True)) == ["note", "workshop"]


def test_a_refusal_returns_to_its_step_with_all_the_text(client, item):
    step = submit(client, client.get(f"/p/{item('Task').pk}/workshop/close"), conclusion="Done.")
    step = submit(client, submit(client, step, body="See [[Task]]."), episode_body="Typed here.")
    assert (step.status_code, step.context["step"]) == (422, "promotion")
    for text in ("links to the workshop item “Task”", "See [[Task]].", "Typed here."):
        assert text in html.unescape(step.text)
    assert Artifact.objects.count() == 1


def test_closing_to_nothing_still_drafts_the_episode(client, item):
    step = client.get(f"/p/{item('Task').pk}/workshop/close")
    step = submit(client, step, conclusion="Not worth it.", kind="nothing")
    assert submit(client, step, ended="2001-01-01").status_code == 422
    assert submit(client, step).url == submit(client, step).url
    assert Artifact.objects.get(kind="episode").body.endswith("## Outcome\n\nNot worth it.\n")
