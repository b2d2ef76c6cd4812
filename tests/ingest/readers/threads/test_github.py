import json

from tests.ingest.readers.files import files_at
from tests.ingest.readers.reading import read_source

API = "https://api.github.com/repos/acme/shop/issues"
ISSUE = {
    "url": f"{API}/7",
    "html_url": "https://github.com/acme/shop/issues/7",
    "number": 7,
    "title": "Slow",
    "state": "closed",
    "user": None,
    "body": None,
    "labels": [{"name": "bug"}, "old"],
    "created_at": "2024-01-02T03:04:05Z",
}
COMMENT = {
    "issue_url": f"{API}/7",
    "user": {"login": "ana"},
    "body": "Fixed.\r\nReally.",
    "created_at": "2024-01-03T01:00:00+01:00",
}


def test_an_issue_and_its_comments_are_one_text_wherever_they_are():
    closing = {"event": "closed", "actor": {"login": "bo"}, "created_at": "2024-01-04T00:00:00Z"}
    backup = {"issue": ISSUE, "events": [closing, COMMENT, {"event": "subscribed"}]}

    result = read_source({"comments.json": json.dumps([COMMENT]), "7.json": json.dumps(backup)})

    (thread,) = result.items
    assert (result.format, thread.key, thread.path) == (
        *("github-issues", "acme/shop#7", "acme/shop/issues/7.txt"),
    )
    assert thread.text == (
        "acme/shop#7: Slow\nIssue: closed\nLabels: bug, old\n"
        "Address: https://github.com/acme/shop/issues/7\n\n"
        "ghost opened this, 2024-01-02 03:04 UTC.\n\n"
        "ana, 2024-01-03 00:00 UTC:\nFixed.\nReally.\n\n"
        "bo closed this, 2024-01-04 00:00 UTC.\n"
    )


def test_pages_in_a_row_pull_requests_and_the_command_line_s_json():
    pull = ISSUE | {"url": f"{API}/8", "html_url": None, "pull_request": {"merged_at": "x"}}
    listed = {"number": 9, "title": "T", "comments": [{"author": {"login": "cy"}, "body": "Yes"}]}
    pages = json.dumps([ISSUE]) + json.dumps([pull]) + "\n" + json.dumps(listed)

    result = read_source({"all.json": pages, "cut.json": "[{", "labels.json": '[{"name": "a"}]'})

    assert "Pull request: merged" in result.evidence["acme/shop/issues/8.txt"].text
    assert "cy:\nYes" in result.evidence["issues/9.txt"].text
    assert (len(result.evidence), list(result.skipped)) == (3, ["cut.json", "labels.json"])


def test_a_repository_with_such_test_data_is_still_a_repository():
    files = {"README.md": "# A", "a.py": "", "tests/issues.json": json.dumps([ISSUE])}

    assert read_source(files).format == "markdown"


def test_a_readme_beside_the_issues_is_a_page():
    result = read_source({"README.md": "# About", "issues.json": json.dumps([ISSUE])})

    assert (list(result.pages), len(result.evidence)) == (["README.md"], 1)


def test_a_real_backup(corpora):
    evidence = read_source(files_at(corpora / "imports/github-issues/secp256k1")).evidence

    assert len(evidence) == 40
