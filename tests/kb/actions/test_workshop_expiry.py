from datetime import date, timedelta

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import Schedule

from kb.actions import workshop_expiry
from kb.actions.approval import set_status
from kb.actions.ownership import set_owner
from kb.actions.workshop_expiry import apply_expiry_everywhere, extend_item
from kb.errors import InvalidInput
from kb.jobs.schedules import install_schedules
from kb.models import AuditEvent
from kb.search.query import search
from kb.workshop.items import Item


@pytest.fixture
def on_day(monkeypatch):
    """Moves the clock to that many days after the test began, and runs the task twice."""
    real_now = timezone.now
    shift = real_now().replace(year=2030, month=1, day=1, hour=12) - real_now()

    def move(days):
        monkeypatch.setattr(timezone, "now", lambda: real_now() + shift + timedelta(days=days))
        apply_expiry_everywhere()
        apply_expiry_everywhere()

    move(0)
    return move


@pytest.fixture(autouse=True)
def told(monkeypatch, db):
    sent = []
    monkeypatch.setattr(
        workshop_expiry, "notify", lambda kind, user_ids, **_: sent.append((kind, *user_ids))
    )
    return sent


@pytest.fixture
def item(on_day, make_page, contributor):
    return make_page("Tune the zeppelin", kind="workshop", actor=contributor)


@pytest.fixture
def is_found(admin, space):
    return lambda: bool(search(actor=admin, space=space, query="zeppelin"))


def test_it_warns_once_then_leaves_search_until_revived(item, on_day, told, is_found, contributor):
    owner = contributor.user.pk
    assert Item(item).expires == date(2030, 1, 31)
    on_day(22)
    assert told == []
    on_day(23)
    on_day(30)
    assert (told, is_found()) == ([("expiring", owner)], True)
    on_day(31)
    assert (told[1:], is_found()) == ([("expired", owner)], False)
    assert AuditEvent.objects.filter(action="artifact.expired").count() == 1

    for _ in range(2):
        item = extend_item(actor=contributor, artifact_id=item.pk)
    on_day(32)
    assert (item.fields, item.version, item.status) == ({"expires": "2030-03-03"}, 2, "accepted")
    assert is_found()
    on_day(60)
    assert told[2:] == [("expiring", owner)]


def test_a_new_owner_is_warned_too(item, on_day, told, contributor, editor):
    on_day(25)
    set_owner(actor=editor, artifact_id=item.pk, user=editor.user)
    on_day(26)
    assert told == [("expiring", contributor.user.pk), ("expiring", editor.user.pk)]


def test_a_closed_item_expires_quietly(item, edit_page, on_day, told, is_found):
    edit_page(item, fields={"state": "closed"})
    on_day(25)
    on_day(31)
    assert (told, is_found()) == ([], False)


def test_a_later_date_from_any_editor_revives_it(item, edit_page, on_day, is_found, admin):
    on_day(31)
    item = edit_page(item, fields={"expires": "2030-06-01"})
    on_day(32)
    assert is_found()
    set_status(actor=admin, artifact_id=item.pk, status="retired")
    edit_page(item, fields={"expires": "2030-07-01"})
    on_day(33)
    assert not is_found()


def test_an_agents_item_comes_back_as_a_candidate(make_page, agent, editor, on_day):
    item = make_page(kind="workshop", actor=agent)
    on_day(31)
    assert extend_item(actor=editor, artifact_id=item.pk).status == "candidate"


@pytest.mark.parametrize("expires", ["soon", "2030-02-30", "20300105", "", 7, None, [], {}])
def test_a_bad_date_gives_way_to_the_default(item, edit_page, on_day, is_found, expires):
    edit_page(item, fields={"expires": expires})
    on_day(30)
    assert is_found()
    on_day(31)
    assert not is_found()


def test_extending_never_shortens_and_refuses_the_past(item, admin):
    at = {"actor": admin, "artifact_id": item.pk}
    extend_item(**at, until=date.max)
    assert extend_item(**at).fields["expires"] == "9999-12-31"
    with pytest.raises(InvalidInput, match="today or a later day"):
        extend_item(**at, until=date(2029, 12, 31))


def test_the_task_is_scheduled():
    install_schedules()
    assert apply_expiry_everywhere in [import_string(each.func) for each in Schedule.objects.all()]
