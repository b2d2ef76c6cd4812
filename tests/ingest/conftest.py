import pytest

from ingest.runs.requesting import request_upload_import
from kb.jobs.running import run_triggered
from kb.models import Job
from tests.ingest.serving import names, serve, zipped  # noqa: F401


@pytest.fixture
def work(db):
    """Does what a worker would with the imports and syncs that wait."""

    def run_waiting():
        waiting = Job.objects.filter(kind__in=["import", "sync"], state="queued")
        for job in waiting.order_by("created_at"):
            run_triggered(job.pk)

    return run_waiting


@pytest.fixture
def upload(editor, space):
    def request(files, name="handbook.zip", **options):
        return request_upload_import(
            actor=editor, space=space, files=[zipped(files, name)], **options
        )

    return request
