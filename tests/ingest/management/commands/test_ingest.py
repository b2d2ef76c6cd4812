import io
import json

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from ingest.models import Sync
from kb.models import Artifact, Attachment, Job, Space
from tests.ingest.serving import commit, zipped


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


@pytest.mark.parametrize(
    ("path", "cause"), [("absent", "no file or folder"), (".", "holds nothing")]
)
def test_a_wrong_path_leaves_no_space_behind(db, tmp_path, path, cause):
    (tmp_path / "main.bin").write_bytes(bytes(range(256)))

    with pytest.raises(CommandError, match=cause):
        ingest(tmp_path / path, "--space", "docs")
    assert not Space.objects.exists()


def test_a_preview_shows_the_tree_and_makes_no_space(folder):
    output = ingest(folder, "--space", "docs", "--preview")

    assert "Pages: 2." in output and "    A\n" in output
    assert not Space.objects.exists()


def test_a_source_is_staged_promoted_and_reconnected_by_its_path(folder):
    assert "--promote" in ingest(folder, "--space", "docs", "--stage")
    assert Artifact.objects.get(title="A").status == "staged"

    assert "into the library: 2." in ingest(folder, "--space", "docs", "--promote")

    assert Artifact.objects.get(title="A").status == "accepted"
    assert "Likely duplicates: 0." in ingest(folder, "--space", "docs", "--reconnect")
    with pytest.raises(CommandError, match="is not staged"):
        ingest(folder, "--space", "docs", "--promote")


def test_it_takes_the_parts_of_one_export(db, tmp_path):
    parts = [tmp_path / f"Wiki-Part-{number}.zip" for number in (1, 2)]
    for part in parts:
        part.write_bytes(zipped({f"{part.stem}.md": "Text"}).read())

    assert json.loads(ingest(*parts, "--space", "docs", "--stage", "--json"))["pages"] == 2
    assert "into the library: 2." in ingest(*parts, "--space", "docs", "--promote")


def test_the_operator_reaches_any_address(db, serve):
    site = serve({"/a": (200, {"Content-Type": "text/markdown"}, b"# A")})
    url = f"http://127.0.0.1:{site.port}/a"

    result = json.loads(ingest(url, "--space", "docs", "--json"))

    assert (result["origin"], result["created"]) == ("web", 1)


def test_it_schedules_a_git_source(db, tmp_path):
    ingest(commit(tmp_path / "docs", {"a.md": "# A"}), "--space", "docs", "--sync", "hourly")

    assert list(Sync.objects.values_list("interval", "is_trusted")) == [(1, True)]
