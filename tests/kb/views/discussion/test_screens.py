import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kb.access import get_artifact
from kb.actions.comments import post_comment
from kb.actions.memberships import set_membership
from kb.actions.notifications import notify
from kb.actions.tree import trash_artifact
from kb.models import Comment, Notification, Role, User
from kb.views.discussion.thread import count_unread, discussion_of

JSON = {"Accept": "application/json"}


@pytest.fixture
def page(make_page):
    return make_page("Retries")


def words(response):
    return " ".join(re.sub(r"<[^>]+>", "", response.text).split())


@pytest.mark.parametrize(("count", "queries"), [(0, 1), (1, 2), (10, 2)])
def test_the_discussions_queries_are_flat(
    page, editor, reader, count, queries, django_assert_num_queries
):
    body = f"[[Retries]] @{reader.user.name}"
    for _ in range(count):
        first = post_comment(actor=editor, artifact_id=page.pk, body=body)
        post_comment(actor=editor, artifact_id=page.pk, body=body, reply_to=first.pk)
    page = get_artifact(editor, page.pk)
    with django_assert_num_queries(queries):
        assert discussion_of(editor, page).comment_count == count * 2
    with django_assert_num_queries(queries):
        assert count_unread(reader) == count * 2


def test_templates_add_no_query_for_a_comment(page, editor, reader, browse):
    def queries_after_a_comment():
        post_comment(actor=editor, artifact_id=page.pk, body=f"[[Retries]] @{reader.user.name}")
        with CaptureQueriesContext(connection) as queries:
            writer.get(page.get_absolute_url())
            watcher.get("/inbox")
        return len(queries)

    writer, watcher = browse(editor), browse(reader)
    queries_after_a_comment()
    assert queries_after_a_comment() == queries_after_a_comment()


def test_the_plain_forms_post_edit_resolve_and_delete(page, contributor, reader, browse):
    client = browse(contributor)
    [submission] = re.findall(r'name="submission" value="(.+?)"', client.get(f"/p/{page.pk}").text)
    for _ in range(2):
        sent = client.post(f"/p/{page.pk}/comments", {"body": "*Why?*", "submission": submission})
    comment = Comment.objects.get()
    assert sent.url == f"/p/{page.pk}#comment-{comment.pk}"
    client.post(f"/comments/{comment.pk}/edit", {"body": "*How?*", "version": 1})
    client.post(f"/comments/{comment.pk}/resolve", {"resolved": "yes"})
    seen = browse(reader).get(f"/p/{page.pk}")
    assert "<em>How?</em>" in seen.text
    assert f"Resolved by {contributor.user.name}" in words(seen)
    assert "comment-form" not in seen.text
    assert "No comments yet" in client.post(f"/comments/{comment.pk}/delete", follow=True).text


def test_a_refusal_gives_the_text_back(page, contributor, admin, browse):
    client, address = browse(contributor), f"/p/{page.pk}/comments"
    long = client.post(address, {"body": "<b>" * 4000})
    assert (long.status_code, long.text.count("&lt;b&gt;")) == (400, 4000)
    assert "the limit is 10,000" in long.text
    trash_artifact(actor=admin, artifact_id=page.pk)
    assert "Hours of work" in client.post(address, {"body": "Hours of work"}).text
    answer = client.post(address, {"body": "Hours of work"}, headers=JSON)
    assert (answer.status_code, answer.json()) == (404, {"error": "There is no such page."})


def test_damaged_forms_are_refused(page, contributor, browse):
    client = browse(contributor)
    for path, data in [
        (f"/p/{page.pk}/comments", {"body": "a", "submission": "b"}),
        (f"/p/{page.pk}/comments", {"body": "a", "reply_to": "\0"}),
        (f"/p/{page.pk}/comments/preview", {"body": "\0", "editing": "\0"}),
        (f"/p/{page.pk}/seen", {"version": "-1"}),
        ("/inbox/read", {"until": "yesterday"}),
    ]:
        assert client.post(path, data).status_code == 400


def test_the_preview_is_what_gets_saved(page, contributor, browse):
    client, data = browse(contributor), {"body": f"@{contributor.user.name} [[Retries]] [[No]]"}
    html = client.post(f"/p/{page.pk}/comments/preview", data, headers=JSON).json()["html"]
    assert not Comment.objects.exists()
    assert html in client.post(f"/p/{page.pk}/comments", data, follow=True).text


def test_completion_offers_members_only(page, contributor, editor, reader, outsider, browse):
    for actor, name in [(editor, "Zoë Twin"), (reader, "Zoë Twin"), (outsider, "Zoe Outside")]:
        User.objects.filter(pk=actor.user.pk).update(name=name)

    def offered(typed):
        answer = browse(contributor).get(f"/p/{page.pk}/comments/members", {"q": typed})
        return [member["markdown"] for member in answer.json()["members"]]

    twins = [f"@Zoë Twin ({actor.user.email})" for actor in (editor, reader)]
    assert offered("zoe") == offered("tw") == twins
    assert offered("") == [f"@{contributor.user.name}", *twins]
    assert offered(f"{contributor.user.name} ") == []


def test_the_inbox_spans_spaces_with_unread_first(
    page, make_page, other_space, admin, reader, browse
):
    set_membership(actor=admin, space=other_space, user=reader.user, role=Role.READER)
    for artifact in (make_page("Offers", space=other_space), page):
        comment = post_comment(actor=admin, artifact_id=artifact.pk, body=f"@{reader.user.name}")
    client = browse(reader)
    opened = client.post(f"/inbox/{comment.notifications.get().pk}")
    assert opened.url == comment.get_absolute_url()
    assert re.findall(r"you on (\w+)", words(client.get("/inbox"))) == ["Offers", "Retries"]
    assert "Retries" not in client.get("/inbox?show=unread").text
    assert client.post("/inbox/read?space=payments").url == "/inbox?space=payments"
    assert count_unread(reader) == 0
    set_membership(actor=admin, space=other_space, user=reader.user, role=None)
    assert not re.search("Offers|Hiring", client.get("/inbox?space=payments").text)


def test_every_kind_has_its_words(page, admin, reader, browse):
    for kind in Notification.Kind:
        actor = None if kind.startswith("expir") else admin
        notify(kind=kind, artifact=page, user_ids=[reader.user.pk], actor=actor)
    text = words(browse(reader).get("/inbox"))
    for headline in [
        "Operator edited Retries",
        "Operator commented on Retries",
        "Operator made you the owner of Retries",
        "Retries is about to expire",
        "Retries has expired",
        "Your proposal for Retries was accepted by Operator",
        "Your proposal for Retries was rejected by Operator",
    ]:
        assert headline in text


@pytest.mark.parametrize("path", ["/inbox", "/inbox/watching"])
def test_a_hidden_frame_looks_like_a_missing_one(reader, other_space, browse, path):
    client = browse(reader)
    hidden, missing = (client.get(path, {"space": slug}) for slug in ("hiring", "nowhere"))
    assert (hidden.status_code, words(hidden)) == (404, words(missing))
    assert 'id="sidebar"' in client.get(path, {"space": "payments"}).text


def test_a_reader_watches_and_unwatches(page, reader, browse):
    client = browse(reader)
    assert "Unwatch" in client.post(f"/p/{page.pk}/watch", {"watch": "yes"}, follow=True).text
    assert "Retries" in client.get("/inbox/watching").text
    after = client.post(f"/p/{page.pk}/watch", {"watch": "no", "from_list": "yes"}, follow=True)
    assert "You are not watching anything." in after.text
