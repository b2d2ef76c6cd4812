import json
import signal
import zipfile

import pytest

from ingest.pipeline import storing
from kb.models import Artifact, Proposal
from tests.ingest.pipeline.items import PNG, counts, document, page

PAGES = 40
REQUEST = """
from django.core.files import File
from ingest.runs.requesting import request_upload_import
from kb.actions.accounts import operator
from kb.actions.spaces import create_space
from kb.jobs.running import run_triggered
import os, signal, itertools, kb.actions.new_pages as new_pages

space = create_space(actor=operator(), name="Docs")
with open("wiki.zip", "rb") as upload:
    run = request_upload_import(actor=operator(), space=space, files=[File(upload)])

# In the middle of a batch: its pages are inserted, and their links are not.
def copy_or_die(links, copy=new_pages._copy_links, batches=itertools.count()):
    if next(batches) == 5:
        os.kill(os.getpid(), signal.SIGKILL)
    copy(links)

new_pages._copy_links = copy_or_die
run_triggered(run.job_id)
"""
RESUME = """
import json
from ingest.models import ImportRun
from kb.jobs.running import run_triggered, space_lock
from kb.models import Artifact, Attachment, Revision, SearchEntry, Snapshot

run, notes = ImportRun.objects.get(), Artifact.objects.filter(kind="note")
with space_lock(run.space_id, wait=True):
    before = notes.count()
run_triggered(run.job_id)
run = ImportRun.objects.get()
print(json.dumps({
    "before": before,
    "job": [run.job.state, run.job.attempts],
    "report": run.report,
    "titles": sorted(notes.values_list("title", flat=True)),
    "rows": [
        Revision.objects.filter(kind="note").count(),
        SearchEntry.objects.filter(kind="note").count(),
        Snapshot.objects.count(),
        run.job.changeset.changes.filter(artifact__kind="note").count(),
    ],
    "attachments": Attachment.objects.count(),
}))
"""


def test_a_worker_killed_mid_import_resumes_with_no_loss_and_no_duplicate(site):
    titles = [f"Page {number:02}" for number in range(PAGES)]
    with zipfile.ZipFile(site.folder / "wiki.zip", "w") as archive:
        archive.writestr("a.png", PNG)
        for title, following in zip(titles, titles[1:] + titles[:1], strict=True):
            archive.writestr(f"{title}.md", f"# {title}\n\nSee [[{following}]]. ![](a.png)")

    assert site.run("shell", "--command", REQUEST, check=False).returncode == -signal.SIGKILL
    after = json.loads(site.python(RESUME))

    assert 0 < after["before"] < PAGES
    assert (after["job"], after["titles"]) == (["done", 2], titles)
    assert (after["rows"], after["attachments"]) == ([PAGES] * 4, 1)
    assert after["report"]["created"] == PAGES
    assert after["report"]["links"] == {"resolved": 2 * PAGES, "broken_in_source": 0, "lost": 0}


def test_a_resumed_import_reports_what_its_first_attempt_did(import_items, edit_page, monkeypatch):
    import_items(document("Same"), document("Both", "One."), document("Gone", "Gone."))
    edit_page(page("Both"), body="Mine.")
    items = document("Same"), document("Both", "Theirs."), document("New", "New.")

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(storing, "link_pages", stop)
        import_items(*items)
    run = import_items(*items)

    assert counts(run) == (1, 1, 1)
    assert [one["title"] for one in run.report["conflicts"]] == ["Both"]
    assert [one["title"] for one in run.report["removed_at_source"]] == ["Gone"]
    assert (Artifact.objects.count(), Proposal.objects.count()) == (4, 1)
