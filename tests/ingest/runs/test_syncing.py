import pytest
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import Schedule

from ingest.models import ImportRun, Sync
from ingest.runs.allowances import allow_address
from ingest.runs.requesting import request_url_import
from ingest.runs.steering import undo_import
from ingest.runs.syncing import request_due_syncs, set_sync
from kb.errors import InvalidInput, NotAllowed
from kb.holders import holders_containing
from kb.jobs.schedules import install_schedules
from kb.models import Artifact, Membership, Source
from tests.ingest.serving import commit


@pytest.fixture
def repository(tmp_path):
    return commit(tmp_path / "docs", {"a.md": "# A\nFirst."})


@pytest.fixture
def source(admin, editor, space, repository, serve, names, work):
    allow_address(actor=admin, entry="wiki.test")
    site = serve(git_root=repository.parent, credentials=b"bot:sesame")
    url = f"http://bot:sesame@wiki.test:{site.port}/docs"
    request_url_import(actor=editor, space=space, url=url)
    work()
    source = Source.objects.get()
    set_sync(actor=editor, source=source, every="daily", address=url)
    return source


@pytest.fixture
def next_day(work):
    def sync():
        Sync.objects.update(due_at=timezone.now())
        request_due_syncs()
        work()
        return Artifact.objects.get(title="A").body

    return sync


def test_a_new_commit_comes_in_when_due_and_an_undone_one_stays_undone(
    source, repository, editor, work, next_day
):
    commit(repository, {"a.md": "# A\nSecond."})
    request_due_syncs()
    work()
    assert ImportRun.objects.count() == 1

    assert next_day() == "Second."
    undo_import(actor=editor, run_id=ImportRun.objects.latest("created_at").pk)
    assert next_day() == "First."

    assert (ImportRun.objects.count(), Sync.objects.get().due_at > timezone.now()) == (2, True)
    assert holders_containing("sesame") == []


def test_the_clock_asks_each_minute(db):
    install_schedules()

    assert import_string(Schedule.objects.get(func__contains="sync").func) is request_due_syncs


def test_it_stops_with_a_reason_when_its_owner_loses_the_role(source, repository, next_day):
    commit(repository, {"a.md": "# A\nSecond."})
    Membership.objects.update(role=10)

    assert next_day() == "First."
    assert "editor role" in Sync.objects.get().error


def test_a_schedule_takes_an_editor_and_the_sources_own_address(source, editor, contributor):
    with pytest.raises(NotAllowed):
        set_sync(actor=contributor, source=source, every="never")
    with pytest.raises(InvalidInput, match="another repository"):
        set_sync(actor=editor, source=source, every="daily", address="http://wiki.test/other")

    assert Sync.objects.get().interval == 24
    assert set_sync(actor=editor, source=source, every="never") is None
    assert not Sync.objects.exists()


def test_a_visitor_cannot_schedule_a_path_that_a_command_imported(import_files, editor):
    source = import_files({"a.md": "# A"}).source
    source.kind = "git"

    with pytest.raises(InvalidInput, match="path on the server"):
        set_sync(actor=editor, source=source, every="daily")
