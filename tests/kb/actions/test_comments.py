from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection

from kb.access import Actor
from kb.actions.comments import (
    LONGEST_COMMENT,
    delete_comment,
    edit_comment,
    post_comment,
    set_resolved,
)
from kb.actions.memberships import set_membership
from kb.actions.tree import trash_artifact
from kb.errors import InvalidInput, NotAllowed, NotFound
from kb.holders import holders_containing
from kb.models import Comment, Notification, Role, User
from kb.views.discussion.thread import discussion_of


@pytest.fixture
def page(make_page):
    return make_page("Retries")


@pytest.fixture
def say(page, contributor):
    def post(body, *, actor=contributor, **more):
        return post_comment(actor=actor, artifact_id=page.pk, body=body, **more)

    return post


@pytest.fixture
def reword(contributor):
    def edit(comment, body, *, actor=contributor):
        return edit_comment(
            actor=actor, comment_id=comment.pk, base_version=comment.version, body=body
        )

    return edit


@pytest.fixture
def shown(page, contributor):
    return lambda: discussion_of(contributor, page).threads[0].opening.html


def mentioned():
    entries = Notification.objects.filter(kind="mentioned").order_by("happened_at", "user")
    return [entry.user for entry in entries]


def test_a_reply_to_a_reply_joins_the_thread_and_reopens_it(say, editor):
    first = say("First")
    reply = say("Second", reply_to=first.pk)
    assert set_resolved(actor=editor, comment_id=reply.pk, is_resolved=True) == first
    assert Comment.objects.get(pk=first.pk).resolved_by == editor.user
    assert say("Third", reply_to=reply.pk).parent == first
    assert Comment.objects.get(pk=first.pk).resolved_by is None


def test_a_reply_stays_on_its_page(say, make_page, contributor):
    elsewhere = post_comment(actor=contributor, artifact_id=make_page().pk, body="There")
    with pytest.raises(InvalidInput, match="no longer on this page"):
        say("Here", reply_to=elsewhere.pk)


@pytest.mark.parametrize(
    ("body", "reason"),
    [(" \r\n", "Write something"), ("a\0", "NUL"), ("a" * 10_001, "the limit is 10,000")],
    ids=["blank", "nul", "long"],
)
def test_what_is_refused(say, body, reason):
    with pytest.raises(InvalidInput, match=reason):
        say(body)


def test_a_line_end_counts_once(say):
    assert say("a\r\n" * (LONGEST_COMMENT // 2)).body == "a\n" * (LONGEST_COMMENT // 2)


@pytest.mark.django_db(transaction=True)
def test_one_form_sent_many_times_at_once_posts_once(say):
    submission = uuid4()

    def send(_):
        try:
            return say("Once", submission=submission).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(send, range(4)))) == 1
    say("Other words", submission=submission)
    say("Once", submission=uuid4())
    assert Comment.objects.count() == 3


def test_an_edit_from_an_outdated_tab_is_refused(say, reword):
    comment = say("One")
    assert reword(comment, "Two").version == reword(comment, "Two").version == 2
    with pytest.raises(InvalidInput, match="elsewhere"):
        reword(comment, "Three")


def test_deleted_text_is_gone_and_replies_stay(say, reword, contributor, editor, reader):
    first = reword(say("Zeppelin"), f"[[Zeppelin]] @{reader.user.name}")
    reply = say("A reply", actor=editor, reply_to=first.pk)
    delete_comment(actor=contributor, comment_id=first.pk)
    assert holders_containing("zeppelin") == mentioned() == []
    assert Comment.objects.get(parent=first).body == "A reply"
    with pytest.raises(InvalidInput, match="deleted"):
        reword(first, "Back")
    delete_comment(actor=editor, comment_id=reply.pk)
    assert not Comment.objects.exists()


def test_someone_made_a_reader_can_still_take_back_their_words(say, admin, space, make_member):
    author = make_member(Role.CONTRIBUTOR)
    comment = say("Mine", actor=author)
    set_membership(actor=admin, space=space, user=author.user, role=Role.READER)
    delete_comment(actor=Actor(author.user), comment_id=comment.pk)
    assert not Comment.objects.exists()


def test_an_agent_cannot_touch_its_owners_comment(say, reword, agent, maintainer):
    comment = say("By hand", actor=maintainer)
    with pytest.raises(NotAllowed):
        reword(comment, "By machine", actor=agent)
    with pytest.raises(NotAllowed):
        delete_comment(actor=agent, comment_id=comment.pk)


def test_a_trashed_page_hides_its_comments(say, reword, admin, page):
    comment = say("Before")
    trash_artifact(actor=admin, artifact_id=page.pk)
    with pytest.raises(NotFound):
        reword(comment, "After")


def test_a_link_survives_a_rename_and_an_edit(say, reword, shown, make_page, edit_page):
    target = make_page("Outbox")
    comment = say("See [[Outbox]].")
    edit_page(target, title="Delivery table", aliases=[])
    make_page("Outbox")
    reword(comment, "Do see [[Outbox]].")
    assert f'href="{target.get_absolute_url()}"' in shown()


def test_a_red_link_heals_and_stays_in_its_space(say, shown, make_page, admin, other_space):
    make_page("Later", space=other_space)
    say("See [[Later]].")
    assert "redlink" in shown()
    later = make_page("Later")
    assert later.get_absolute_url() in shown()
    trash_artifact(actor=admin, artifact_id=later.pk)
    assert later.pk not in shown()


def test_an_import_heals_links_to_its_pages_and_pictures(say, shown, import_files):
    say("[[Guide]] ![[plan.png]]")
    import_files({"guide.md": "# Guide\n\n![](plan.png)", "plan.png": b"\x89PNG\r\n\x1a\n"})
    assert '<a href="/p/' in shown()
    assert '<img src="/files/' in shown()


def test_only_members_are_notified(say, reader, outsider, editor, contributor):
    User.objects.filter(pk=editor.user.pk).update(is_active=False)
    people = [reader, outsider, editor, contributor]
    say(" ".join(f"@{actor.user.name}" for actor in people) + " @Operator")
    assert mentioned() == [reader.user]


def test_an_edit_notifies_only_the_newly_mentioned(say, reword, reader, editor):
    comment = say(f"@{reader.user.name}")
    Notification.objects.update(is_read=True)
    comment = reword(comment, f"@{editor.user.name}")
    reword(comment, f"@{reader.user.name} @{editor.user.name}")
    assert mentioned() == [reader.user, editor.user]
    assert Notification.objects.unread().get().user == editor.user


def test_a_shared_name_needs_the_address(say, reword, shown, reader, editor):
    User.objects.filter(pk=reader.user.pk).update(name="Same Name")
    User.objects.filter(pk=editor.user.pk).update(name="same náme")
    comment = say("@Same Name")
    assert mentioned() == []
    assert "nobody was notified" in shown()
    reword(comment, f"@Same Name ({editor.user.email})")
    assert mentioned() == [editor.user]
