import csv
import html
import io
import json
import re
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from kb.access import Actor
from kb.actions.approval import approve_artifact
from kb.actions.audit import record_event
from kb.actions.holds import place_hold, release_hold
from kb.actions.memberships import set_membership
from kb.actions.people import set_admin
from kb.actions.tokens import issue_token, revoke_token
from kb.models import AuditEvent, Role, Token, User
from kb.redaction.requests import confirm_redaction, finish_now, preview_now
from tests.backups import HANDBOOK
from tests.team import PASSWORD, sign_in, site_admin, with_password


@pytest.fixture
def browser(browse):
    return browse(site_admin())


def shown(browser, **query):
    """Oldest first."""
    listing = browser.get("/audit-log", query).text.partition('class="listing events"')[2]
    rows = re.findall(r"<li>\s*<div>(.*?)</div>", listing, re.DOTALL)
    return [html.unescape(" ".join(re.sub("<.*?>", "", row).split())) for row in reversed(rows)]


def test_sign_ins_and_sign_outs_are_recorded_without_what_was_typed(browser, editor):
    email = with_password(editor).user.email
    sign_in(email, "hunter2")
    sign_in("hunter2@example.com")
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": PASSWORD})
    client.post("/accounts/logout/")
    assert shown(browser, action="sign-ins") == [
        "Someone failed to sign in as Editor 1 by password",
        "Someone failed to sign in by password",
        "Editor 1 signed in by password",
        "Editor 1 signed out",
    ]
    assert len(shown(browser, action="sign-ins", person=editor.user.pk)) == 3
    assert "hunter2" not in str(list(AuditEvent.objects.values()))


def test_roles_and_tokens(browser, admin, editor, space):
    issue_token(actor=editor, space=space, role=Role.READER, name="<ci>", is_agent=True)
    revoke_token(actor=admin, token_id=Token.objects.get().pk)
    set_membership(actor=admin, space=space, user=editor.user, role=None)
    set_admin(actor=admin, user_id=editor.user.pk, is_admin=True)
    assert shown(browser, action="access") == [
        "Operator set the role of Editor 1 Payments editor",
        "Editor 1 issued Editor 1’s agent token “<ci>” Payments reader",
        "Operator revoked Editor 1’s agent token “<ci>” Payments",
        "Operator removed Editor 1 from the space Payments",
        "Operator made Editor 1 a site admin",
    ]


def test_approvals_include_edits_that_approve_themselves(browser, maintainer, editor, make_page):
    make_page("A note", actor=editor)
    make_page("Own rule", kind="instruction", body="Do.", actor=maintainer, approve=True)
    rule = make_page("Rule", kind="instruction", body="Do too.", actor=editor)
    approve_artifact(actor=maintainer, artifact_id=rule.pk, version=1)
    assert shown(browser, action="approvals") == [
        "Maintainer 1 created and approved Own rule Payments version 1 · accepted",
        "Maintainer 1 approved Rule Payments version 1 · accepted",
    ]


def test_every_export_is_recorded(browser, own_home, space, tmp_path):
    (own_home / "backups").mkdir()
    (own_home / "backups" / "a.zip").write_bytes(b"archive")
    browser.get("/s/payments/export.zip")
    call_command("export", "--space=payments", f"--out={tmp_path / 'out'}", stdout=io.StringIO())
    browser.get("/s/payments/agents/all.zip")
    browser.get("/audit-log/export", {"action": "space.created"})
    assert browser.get("/backups/download", {"name": "a.zip"}).getvalue() == b"archive"
    assert browser.get("/backups/download", {"name": "../secret-key"}).status_code == 404
    assert shown(browser, action="exports") == [
        "Admin exported the space Payments",
        "Operator exported the space Payments",
        "Admin exported the agent files Payments",
        "Admin exported the audit log 1 event · format: csv",
        "Admin downloaded a backup 7 bytes",
    ]


def test_redactions_holds_and_purges_are_told_without_their_text(
    browser, own_home, admin, space, make_page
):
    page = make_page("Zeppelin-77 notes")
    release_hold(actor=admin, hold_id=place_hold(actor=admin, subject=page, reason="Case").pk)
    redaction = preview_now(actor=admin, literals=["Zeppelin-77"])
    confirm_redaction(actor=admin, redaction_id=redaction.pk, reason="Leaked")
    finish_now(actor=admin)
    purged = {"applies_to": "trash", "rows": "artifact", "count": 3}
    record_event(Actor(None), "retention.purged", None, space_id=space.pk, **purged)
    page.refresh_from_db()

    confirmed, finished = shown(browser, action="redactions")
    assert confirmed == "Operator confirmed the redaction of a text"
    assert finished.startswith("Operator finished the redaction of a text 0 remaining · ")
    assert shown(browser, action="purges") == [
        f"Operator placed a legal hold on {page.title}",
        f"Operator released the legal hold on {page.title}",
        "Lorewell purged what had expired Payments 3 pages · policy: trash",
    ]
    assert b"Zeppelin" not in browser.get("/audit-log/export", {"action": "all"}).getvalue()


def test_filters_and_pages(browser, admin, space, other_space, import_files, monkeypatch):
    import_files(HANDBOOK)
    assert not any("created Pool" in row for row in shown(browser))
    assert any("Operator’s import created Pool" in row for row in shown(browser, action="all"))
    monkeypatch.setattr(
        "django.utils.timezone.now", lambda: datetime(2020, 3, 1, 23, 59, tzinfo=UTC)
    )
    for number in range(51):
        record_event(admin, "moon.waxed", None, space_id=other_space.pk, nights=number)
    monkeypatch.undo()
    day = {"since": "2020-03-01", "until": "2020-03-01"}
    assert shown(browser, **day, page=2) == ["Operator waxed (moon) Hiring 0 nights"]
    assert shown(browser, **day, space=space.pk) == shown(browser, until="2020-02-29") == []
    assert shown(browser, since="2020-03-02", space=other_space.pk) == [
        "Operator created the space Hiring"
    ]
    for bad in [{"since": "soon"}, {"person": "\0"}, {"space": "9" * 30}, {"action": "x"}]:
        assert browser.get("/audit-log", bad).status_code == 400
        assert browser.get("/audit-log/export", bad).status_code == 400


def test_more_events_take_no_more_queries(browser, make_page, make_member):
    counts = []
    for _ in range(2):
        for _ in range(5):
            make_page(actor=make_member(Role.EDITOR))
        with CaptureQueriesContext(connection) as queries:
            browser.get("/audit-log")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', "+1", " -2", "@SUM(A1)", "\tx", "007", "1/2"])
def test_a_cell_stays_text_in_a_spreadsheet(browser, editor, space, name):
    User.objects.filter(pk=editor.user.pk).update(name=name)
    record_event(editor, "user.signed_out", editor.user, space_id=None)
    query = {"action": "user.signed_out"}
    text = browser.get("/audit-log/export", query).getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert row["person"] == f"'{name}"
    assert row["description"].lstrip()[0] not in "=+-@"
    line = browser.get("/audit-log/export", query | {"format": "jsonl"}).getvalue()
    assert json.loads(line)["person"] == name


def test_the_command_exports_what_is_asked_for(editor, outsider, tmp_path, monkeypatch):
    def export(name, *options):
        call_command("audit", "--out", tmp_path / name, *options, stdout=io.StringIO())
        return (tmp_path / name).read_text("utf-8-sig").splitlines()

    monkeypatch.setattr("kb.audit.exporting._EVENTS_AT_ONCE", 3)
    ids = list(AuditEvent.objects.order_by("pk").values_list("pk", flat=True))
    assert [json.loads(line)["id"] for line in export("log.jsonl")] == ids
    [row] = csv.DictReader(export("LOG.CSV", "--person", editor.user.email.upper()))
    assert (row["action"], row["space"]) == ("membership.set", "payments")
    assert json.loads(row["details"]) == {"role": 30}
    with pytest.raises(CommandError, match="There is no action 'token'"):
        export("log.csv", "--action", "token")


@pytest.mark.parametrize("path", ["audit-log", "audit-log/export", "backups", "doctor"])
def test_a_maintainer_is_kept_out(browse, maintainer, path):
    assert browse(maintainer).get(f"/{path}").status_code == 403
