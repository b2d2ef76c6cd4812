import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from kb.actions.approval import approve_artifact
from kb.contracts.definitions import contract_for
from kb.contracts.findings import findings_for
from kb.holders import holders_containing
from kb.jobs.running import run_triggered
from kb.models import Job, Redaction
from kb.redaction import requests
from kb.redaction.jobs import tend_redactions
from lorewell_client.agent_files.places import can_nest_in

SECRET = "Zébrafish-77"


@pytest.fixture
def run(tmp_path, make_page, own_home):
    make_page(f"About {SECRET}", SECRET)

    def redact(content, *options):
        (tmp_path / "text").write_bytes(content)
        out = io.StringIO()
        call_command("redact", f"--text-file={tmp_path / 'text'}", *options, stdout=out)
        return out.getvalue()

    return redact


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_in_any_way_and_is_never_printed(run, encoding):
    content = f"\r\n{SECRET}\r\n".encode(encoding)
    preview = run(content, "--dry-run")
    assert "It is in 1 " in preview and holders_containing(SECRET)
    receipt = run(content, "--reason=Leaked", "--yes", "--json")
    assert json.loads(receipt)["purged"]["kb.Artifact"] == 1
    assert holders_containing("brafish") == [] and "brafish" not in preview + receipt


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (SECRET.encode(), ["--reason=Leaked"], "add --yes"),
        (SECRET.encode(), ["--yes"], "Give a reason"),
        (b" \r\n", ["--reason=Leaked", "--yes"], "is empty"),
        (b"\x89PNG\0\0\x01", ["--reason=Leaked", "--yes"], "binary"),
    ],
)
def test_a_refusal_changes_nothing(run, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        run(content, *options)
    assert holders_containing(SECRET) and not Redaction.objects.exists()


def test_a_worker_takes_over_from_a_killed_command_and_old_previews_go(run, admin):
    old, killed = (requests.preview_now(actor=admin, literals=[SECRET]) for _ in range(2))
    Redaction.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=2))
    requests.confirm_redaction(actor=admin, redaction_id=killed.pk, reason="Leaked")
    Job.objects.update(state="failed", finished_at=timezone.now())
    tend_redactions()
    run_triggered(Redaction.objects.get().job_id)
    assert (Redaction.objects.get().state, holders_containing(SECRET)) == ("done", [])


def test_it_says_that_a_trigger_will_stop_matching(run, make_page, admin, space):
    fields = {"when": "Deploying", "paths": [f"deploy/{SECRET}/**"], "strength": "block"}
    cue = make_page("Hands off", kind="cue", fields=fields)
    approve_artifact(actor=admin, artifact_id=cue.pk, version=cue.version)
    assert "path or error of 1 cue or rule." in run(SECRET.encode(), "--reason=Leaked", "--yes")
    cue.refresh_from_db()
    findings = findings_for(cue, cue.head, contract_for(space.pk, "cue"))
    assert "purged-trigger" in [finding.rule for finding in findings]
    assert not can_nest_in(cue.fields["paths"][0].removesuffix("/**"))
