import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb.actions.tree import trash_artifact
from kb.models import Artifact, Proposal

JSON = {"Accept": "application/json"}
NEW = "/s/payments/new?kind=note"


def save(client, page, **values):
    data = {"base_version": page.version, "title": page.title, **values}
    return client.post(f"/p/{page.pk}/edit", data, headers=JSON)


def body_in(response):
    """As a browser would send it back."""
    raw = re.search(r'<textarea name="body"[^>]*>\n(.*?)</textarea>', response.text, re.DOTALL)[1]
    return re.sub(r"\r\n|\r|\n", "\r\n", html.unescape(raw))


@settings(
    derandomize=True,
    database=None,
    max_examples=40,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.sampled_from([*"\r\n\t a\ufeff\u2028é🙂", "\r\n", "</textarea>", "&amp;"])))
def test_a_body_saved_unchanged_stays_byte_for_byte(browse, editor, make_page, pieces):
    page, client = make_page(body="".join(pieces)), browse(editor)

    save(client, page, title="Renamed", body=body_in(client.get(f"/p/{page.pk}/edit")))

    page.refresh_from_db()
    assert (page.title, page.body) == ("Renamed", "".join(pieces))


def test_lines_that_were_not_edited_keep_their_ends(browse, editor, make_page):
    page = make_page(body="one\r\ntwo\nthree\r\nfour\r\n")

    save(browse(editor), page, body="one\ntwo\nTHREE\nfour\n")

    assert Artifact.objects.get().body == "one\r\ntwo\nTHREE\r\nfour\r\n"


def test_a_conflict_holds_both_edits_and_the_second_save_loses_neither(
    browse, editor, make_page, edit_page
):
    page = make_page("Rule", "a\nb\nc\nd\ne\n", kind="cue", fields={"when": "Always"}, tags=["x"])
    theirs = {"when": "Often", "consequence": "Fire"}
    edit_page(page, title="Theirs", description="New", body="A\nb\nT\nd\ne\n", fields=theirs)
    client = browse(editor)

    mine = {"title": "Mine", "body": "a\nb\nM\nd\nE\n", "tags": "x, y", "field-when": "Rarely"}
    conflict = save(client, page, **mine)
    values = conflict.json()["values"]
    unsettled = save(client, page, **values)
    settled = save(client, page, **values | {"body": "A\nb\nT\nM\nd\nE\n"})

    assert [each.status_code for each in (conflict, unsettled, settled)] == [409, 422, 200]
    marked = "<<<<<<< Yours\nM\n======= Theirs\nT\n======= End of conflict\n"
    assert values["body"] == f"A\nb\n{marked}d\nE\n"
    choices = re.findall(r'value="(\w+)" data-sets', conflict.json()["conflict"])
    assert choices == ["Mine", "Theirs", "Rarely", "Often"]
    page.refresh_from_db()
    assert (page.title, page.description, page.tags) == ("Mine", "New", ["x", "y"])
    assert page.fields == {"when": "Rarely", "consequence": "Fire"}


def test_a_conflict_is_shown_without_javascript_too(browse, editor, make_page, edit_page):
    page = make_page(body="a\nb\nc\n")
    edit_page(page, body="T\nb\nC\n")

    data = {"base_version": 1, "title": page.title, "body": "M\r\nb\r\nc\r\n"}
    response = browse(editor).post(f"/p/{page.pk}/edit", data)

    assert response.status_code == 409
    assert body_in(response).split("\r\n")[1::2] == ["M", "T", "b", ""]
    assert "C\r\n" in body_in(response)
    assert 'name="base_version" value="2"' in response.text


def test_a_draft_sent_again_changes_the_page_that_it_made(browse, editor, maintainer):
    def send(actor, body):
        data = {"draft": "1-2", "title": "Once", "body": body, "base_version": ""}
        return browse(actor).post(NEW, data, headers=JSON).json()

    first, again, longer = send(editor, "a"), send(editor, "a"), send(editor, "a\nb")

    assert first == again == longer | {"version": 1}
    assert Artifact.objects.get().body == "a\nb"
    assert send(maintainer, "a")["url"] != first["url"]
    trash_artifact(actor=maintainer, artifact_id=first["url"].removeprefix("/p/"))
    assert send(editor, "a")["url"] != first["url"]


def test_an_edit_sent_again_is_not_doubled(browse, editor, contributor, make_page):
    page = make_page(body="a\n")

    for actor in (contributor, contributor, editor, editor):
        assert save(browse(actor), page, body="a\nb\n").status_code == 200

    assert Proposal.objects.count() == 1
    assert list(page.revisions.order_by("version").values_list("body", flat=True)) == [
        "a\n",
        "a\nb\n",
    ]


def test_the_kind_can_change(browse, maintainer, make_page):
    page = make_page(kind="episode")

    fields = {"field-trigger": "A slow test", "field-started": "2026-03-12"}
    save(browse(maintainer), page, kind="lesson", **fields)

    page.refresh_from_db()
    assert (page.kind, page.fields) == (
        "lesson",
        {"trigger": "A slow test", "started": "2026-03-12"},
    )


def test_a_value_that_its_control_would_drop_is_shown_as_text(browse, editor, make_page):
    page = make_page(kind="episode", fields={"started": "last spring", "ended": "two\nlines"})

    shown = browse(editor).get(f"/p/{page.pk}/edit").text

    assert '<input type="text" name="field-started" value="last spring"' in shown
    assert '<textarea name="field-ended"' in shown


@pytest.mark.parametrize(
    ("values", "status", "words"),
    [
        ({"title": " "}, 422, "Title: This field is required."),
        ({"kind": "poem"}, 422, "There is no kind 'poem'"),
        ({"base_version": 9}, 422, "no version 9"),
        ({"body": "\0"}, 422, "Text: Null characters"),
        ({"writer": "0"}, 403, "signed in as someone else"),
    ],
)
def test_a_refusal_names_its_cause(browse, editor, make_page, values, status, words):
    response = save(browse(editor), make_page(), **values)

    assert response.status_code == status
    assert words in response.json()["error"]
    assert Artifact.objects.get().version == 1


def test_new_asks_what_to_record_and_opens_its_template(browse, contributor, reader):
    client = browse(contributor)

    kinds = client.get("/s/payments/new", {"title": "Pool"}).text
    editor = client.get("/s/payments/new", {"title": "Pool", "kind": "decision"})

    assert 'href="?title=Pool&amp;kind=decision"' in kinds
    assert re.search(r'href="/s/payments/workshop/new\?title=Pool', kinds)
    assert body_in(editor).startswith("## Context")
    assert browse(reader).get("/s/payments/new").status_code == 403
