import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.models import ImportRun
from kb.jobs.running import run_triggered
from kb.models import Artifact, Citation, Space


def zipped(files, name="handbook.zip"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return SimpleUploadedFile(name, buffer.getvalue())


@pytest.fixture
def upload(browse, editor, space):
    def send(file):
        browse(editor).post("/s/payments/sources", {"file": file})
        return ImportRun.objects.latest("created_at")

    return send


def test_an_upload_waits_encrypted_and_is_deleted_once_read(upload):
    run = upload(zipped({"a.md": "# Findable words"}))
    storage, name = run.sealed.storage, run.sealed.name
    with run.sealed.open() as sealed:
        assert b"Findable" not in sealed.read()

    run_triggered(run.job_id)

    assert Artifact.objects.get().title == "Findable words"
    assert not storage.exists(name)


def test_the_screen_shows_progress_and_then_the_report(upload, browse, editor):
    run, client = upload(zipped({"a.md": "# A", "empty.md": ""})), browse(editor)
    polling = {"HX-Request": "true"}
    assert "Waiting for a worker" in client.get(run.get_absolute_url(), headers=polling).text

    run_triggered(run.job_id)

    assert client.get(run.get_absolute_url(), headers=polling)["HX-Refresh"] == "true"
    assert "The file is empty." in client.get(run.get_absolute_url()).text


def test_uploading_again_updates_the_same_pages(upload):
    run_triggered(upload(zipped({"a.md": "# A\nOld."})).job_id)
    run_triggered(upload(zipped({"a.md": "# A\nNew."})).job_id)

    assert Artifact.objects.get().body == "New."


def test_a_file_that_is_no_zip_fails_with_its_cause(upload, browse, editor):
    run = upload(SimpleUploadedFile("notes.rar", b"Rar!\x1a\x07"))

    run_triggered(run.job_id)

    run.refresh_from_db()
    assert (run.job.state, run.job.attempts, run.sealed.name) == ("failed", 1, "")
    assert "not a zip archive" in browse(editor).get(run.get_absolute_url()).text


def test_only_a_site_admin_may_name_a_url_and_only_an_https_one(browse, editor, admin, tmp_path):
    refused = browse(editor).post("/s/payments/sources", {"url": "https://git.invalid/a.git"})
    local = browse(admin).post("/s/payments/sources", {"url": f"file://{tmp_path}"})

    assert (refused.status_code, "https:// address" in local.text) == (403, True)
    assert not ImportRun.objects.exists()


def test_an_empty_site_offers_an_import_or_the_sample(browse, admin):
    client = browse(admin)
    assert "Import something" in client.get("/").text

    home = client.post("/sample", follow=True)

    assert "sample space is invented" in home.text
    assert ImportRun.objects.get().report["links"]["broken_in_source"] == 1
    assert set(Citation.objects.values_list("verdict", flat=True)) == {"supported", "unclear"}


def test_a_refused_first_import_leaves_no_space(browse, admin):
    response = browse(admin).post("/import", {"name": "Docs", "url": "not a url"})

    assert "https:// address" in response.text
    assert not Space.objects.exists()
