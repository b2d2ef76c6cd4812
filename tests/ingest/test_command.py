import io
import json

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from kb.models import Attachment, Job, Space


def ingest(*arguments):
    out = io.StringIO()
    call_command("ingest", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


@pytest.fixture
def folder(tmp_path, db):
    (tmp_path / "a.md").write_text("# A\n\n![](a.png)")
    (tmp_path / "a.png").write_bytes(b"\x89PNG\0")
    (tmp_path / "AGENTS.md").write_text("## Tests\n\nRun them.")
    return tmp_path


def test_it_creates_the_space_and_reports_in_json(folder):
    result = json.loads(ingest(folder, "--space", "Team Docs", "--json"))

    assert result.keys() >= {"format", "skipped", "transcripts", "tool_calls", "unchanged"}
    assert (result["space"], result["pages"], result["created"]) == ("team-docs", 2, 2)
    assert result["changeset"] == Job.objects.get(kind="import").changeset_id
    assert Job.objects.get(kind="dream").state == "queued"


def test_it_says_how_to_approve_and_undo(folder):
    output = ingest(folder, "--space", "docs")

    assert "awaiting approval: 1" in output
    assert "lorewell undo" in output


def test_a_dry_run_stores_nothing(folder):
    ingest(folder, "--space", "first")
    stored = default_storage.listdir("attachments")

    result = json.loads(ingest(folder, "--space", "second", "--dry-run", "--json"))

    assert (result["created"], result["attachments"], result["changeset"]) == (2, 1, None)
    assert (Space.objects.count(), Attachment.objects.count()) == (1, 1)
    assert default_storage.listdir("attachments") == stored


@pytest.mark.parametrize(("path", "cause"), [("absent", "no file or folder"), (".", "no Markdown")])
def test_a_wrong_path_leaves_no_space_behind(db, tmp_path, path, cause):
    (tmp_path / "main.py").write_text("pass")

    with pytest.raises(CommandError, match=cause):
        ingest(tmp_path / path, "--space", "docs")
    assert not Space.objects.exists()
