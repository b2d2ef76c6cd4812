import pytest
from django.utils import timezone

from kb.access import Actor
from kb.actions.comments import edit_comment, post_comment
from kb.actions.memberships import set_membership
from kb.actions.notifications import (
    mark_all_read,
    mark_read,
    mark_version_seen,
    notify,
    page_was_written,
)
from kb.actions.tree import restore_from_trash, trash_artifact
from kb.actions.watching import set_watching, watcher_ids
from kb.errors import NotFound
from kb.models import Notification, Watch
from kb.views.discussion.thread import count_unread


@pytest.fixture
def page(make_page, reader):
    page = make_page("Retries")
    set_watching(actor=reader, artifact_id=page.pk, is_watching=True)
    return page


def unread(actor):
    return list(Notification.objects.visible_to(actor).unread().order_by("happened_at"))


def test_people_watch_what_they_create_edit_or_discuss(
    make_page, edit_page, editor, maintainer, contributor
):
    page = make_page(actor=editor)
    edit_page(page, actor=maintainer, body="Changed.")
    post_comment(actor=contributor, artifact_id=page.pk, body="Why?")
    assert set(watcher_ids(page)) == {actor.user.pk for actor in (editor, maintainer, contributor)}
    assert [entry.kind for entry in unread(editor)] == ["edited", "commented"]
    assert [entry.kind for entry in unread(maintainer)] == ["commented"]
    assert unread(contributor) == []


def test_unwatching_lasts_but_a_mention_gets_through(make_page, edit_page, editor, maintainer):
    page = make_page(actor=editor)
    set_watching(actor=editor, artifact_id=page.pk, is_watching=False)
    edit_page(edit_page(page, actor=editor, body="Mine."), actor=maintainer, body="Theirs.")
    post_comment(actor=editor, artifact_id=page.pk, body="Hm.")
    post_comment(actor=maintainer, artifact_id=page.pk, body=f"@{editor.user.name}")
    assert [entry.kind for entry in unread(editor)] == ["mentioned"]


def test_machines_and_imports_make_nobody_a_watcher(make_page, import_files, editor, agent, space):
    import_files({"a.md": "# A"}, actor=editor)
    import_files({"a.md": "# A\n\nMore."}, actor=editor)
    make_page(kind="entity", actor=Actor.dreaming(space))
    make_page(actor=agent)
    assert not Watch.objects.exists()


def test_an_import_pays_one_query_for_a_change_and_none_for_a_new_page(
    make_page, edit_page, editor, django_assert_num_queries
):
    new, changed = make_page(), edit_page(make_page(), body="Changed.")
    with django_assert_num_queries(1):
        page_was_written(editor.importing(), new)
        page_was_written(editor.importing(), changed)


def test_edits_fold_until_they_are_read(page, edit_page, reader, editor):
    page = edit_page(edit_page(page, body="Two."), actor=editor, body="Three.")
    [entry] = unread(reader)
    assert (entry.author, entry.destination) == (editor.user, f"/p/{page.pk}/compare?from=1&to=3")
    mark_read(actor=reader, notification_id=entry.pk)
    edit_page(page, body="Four.")
    assert [(entry.from_version, entry.to_version) for entry in unread(reader)] == [(3, 4)]


def test_seeing_a_version_reads_only_the_edits_up_to_it(page, edit_page, reader):
    edit_page(edit_page(page, body="Two."), body="Three.")
    mark_version_seen(actor=reader, artifact_id=page.pk, version=2)
    assert count_unread(reader) == 1
    mark_version_seen(actor=reader, artifact_id=page.pk, version=3)
    assert count_unread(reader) == 0


def test_you_hear_of_your_agent_but_not_of_yourself(make_page, edit_page, maintainer, agent):
    page = edit_page(make_page(kind="workshop", actor=maintainer), actor=maintainer, body="Mine.")
    assert unread(maintainer) == []
    edit_page(page, actor=agent, body="Its.")
    post_comment(actor=agent, artifact_id=page.pk, body="Done.")
    found = [(entry.kind, entry.via) for entry in unread(maintainer)]
    assert found == [("edited", "agent"), ("commented", "agent")]


def test_a_mentioned_watcher_gets_one_entry(page, reader, editor):
    mention = f"@{reader.user.name}"
    post_comment(actor=editor, artifact_id=page.pk, body=mention)
    later = post_comment(actor=editor, artifact_id=page.pk, body="Nobody")
    edit_comment(actor=editor, comment_id=later.pk, base_version=1, body=mention)
    assert [entry.kind for entry in unread(reader)] == ["mentioned", "mentioned"]


def test_other_topics_reach_members_once(page, reader, editor, outsider):
    ids = [actor.user.pk for actor in (reader, editor, outsider)]
    for _ in range(2):
        notify(kind="assigned", artifact=page, user_ids=ids, actor=editor)
    assert Notification.objects.get().user == reader.user


def test_the_trash_and_leaving_hide_entries(page, edit_page, admin, space, reader):
    edit_page(page, body="Two.")
    [entry] = unread(reader)
    trash_artifact(actor=admin, artifact_id=page.pk)
    assert count_unread(reader) == 0
    restore_from_trash(actor=admin, artifact_id=page.pk)
    assert count_unread(reader) == 1
    set_membership(actor=admin, space=space, user=reader.user, role=None)
    assert count_unread(reader) == 0
    with pytest.raises(NotFound):
        mark_read(actor=reader, notification_id=entry.pk)


def test_nobody_else_can_read_an_entry(page, edit_page, reader, admin):
    edit_page(page, body="Two.")
    with pytest.raises(NotFound):
        mark_read(actor=admin, notification_id=unread(reader)[0].pk)


def test_marking_all_read_spares_what_came_since(page, edit_page, reader, editor):
    edit_page(page, body="Two.")
    looked = timezone.now()
    post_comment(actor=editor, artifact_id=page.pk, body="New.")
    mark_all_read(actor=reader, until=looked)
    assert [entry.kind for entry in unread(reader)] == ["commented"]
