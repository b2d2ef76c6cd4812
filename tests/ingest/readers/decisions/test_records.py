import pytest

BODY = "## Context\n\nIt is slow.\n\n## Decision\n\nWe will cache. It helps.\n"
MADR = "## Context and Problem Statement\n\nIt is slow.\n\n## Decision Outcome\n\n"


@pytest.mark.parametrize(
    "header",
    [
        "---\nStatus: Approved\ndate: 2024-03-14\n---\n# Cache",
        "---\ntitle: ADR: cache\nstatus: Approved\ndate: 2024-03-14\n---",
        "# Cache\n\nDate: 14/03/2024\n\n## STATUS\n\n**Approved**",
        "Cache\n=====\n\nStatus\n------\nApproved\n\nDate\n----\n14 March 2024",
        "# Cache\n\n**Status:** Approved  \n**Date**: March 14th, 2024",
        "# Cache\n\n* Status: Approved\n* Date: 2024/3/14",
        "# Cache\n\n> Status: Approved | Date: 14.03.2024",
        "# Cache\n\n## Status: Approved\n\nDate: 20240314",
        "# Cache\n\n| Field | Value |\n|-|-|\n| **Status** | Approved |\n| Date | 2024-03-14 |",
        "# Cache\n\n| Date | Status | By |\n|-|-|-|\n| 2024-03-14 | Approved | Ops |",
    ],
)
def test_status_and_date_wherever_they_are(read_one, header):
    record = read_one(f"{header}\n\n{BODY}", "0001-cache.md")
    assert (record.kind, record.status) == ("decision", "accepted")
    assert record.description == "We will cache."
    assert (record.fields["recorded_status"], record.fields["date"]) == ("Approved", "2024-03-14")


@pytest.mark.parametrize("date", ["01/02/2024", "2024-13-45", "soon"])
def test_a_doubtful_date_is_left_out(read_one, date):
    assert "date" not in read_one(f"Date: {date}\n\n{BODY}", "adr/0001-cache.md").fields


STATUSES = {
    "accepted": [
        "✅ ACCEPTED.",
        "Accepted (proposed on 2024-01-01)",
        "Accepted, pending rollout",
        "Accepted. Rejected options are below.",
        "Accepted\n\nSupersedes ADR-0099",
        "Accepted\n\nSuperseded by: N/A",
        "Proposed → Accepted",
        "- 2024-02-01: Accepted\n- 2023-01-01: Rejected",
        "- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected",
    ],
    "candidate": [
        *("Pending", "Draft", "On hold", "Simmering", "Accepted?", "Unaccepted"),
        *("Not accepted", "Not yet approved", "To be accepted", "Accepted if tests pass"),
        "Proposed | Accepted | Rejected",
        "Proposed\n\nApproved by:",
    ],
    "superseded": [
        *("Partly superseded", "Superceded by ADR-9", "~~Accepted~~ Superseded"),
        "Accepted\n\nSuperseded by [9. New](0009-new.md)",
        "Accepted, but partially superseded by ADR-9",
    ],
    "rejected": ["Rejected", "Withdrawn", "Proposed, then rejected"],
    "retired": ["Deprecated", "Accepted (deprecated in March 2024)"],
}


@pytest.mark.parametrize(
    ("written", "status"), [(text, status) for status in STATUSES for text in STATUSES[status]]
)
def test_statuses(read_one, written, status):
    record = read_one(f"# Cache\n\n## Status\n\n{written}\n\n{BODY}", "0001-cache.md")
    assert (record.kind, record.status) == ("decision", status)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f'{MADR}Chosen option: "Cache".', "accepted"),
        (f"{MADR}Cache it.\n\n```\nStatus: rejected\n```", "accepted"),
        (f"{MADR}Cache it.\n\n## Consequences\n\nFew.\n\nStatus: rejected", "rejected"),
        (f"{MADR}TBD", "candidate"),
        (MADR, "candidate"),
        (BODY, "candidate"),
    ],
)
def test_only_an_outcome_stands_in_for_a_status(read_one, text, status):
    assert read_one(text, "decisions/cache.md").status == status


@pytest.mark.parametrize(
    ("decision", "description"),
    [
        ('Chosen option: "Redis", because\n\n* it is fast', 'Chosen option: "Redis".'),
        ("We considered two. We decided against A. We chose B.", "We chose B."),
        ("We will:\n\n1. Cache reads.\n2. Queue writes.", "We will: Cache reads; Queue writes"),
        ("![diagram](a.png)", "Cache reads"),
    ],
)
def test_the_description_states_the_decision(read_one, decision, description):
    assert read_one(f"# 7. Cache reads\n\n{MADR}{decision}").description == description


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("adr/README.md", f"# Records\n\nStatus: accepted\n\n{BODY}"),
        ("adr/0000-template.md", f"# A record\n\nStatus: accepted\n\n{BODY}"),
        ("adr/new.md", f"# {{short title}}\n\n{MADR}Chosen option: A."),
        ("adr/process.md", "---\nstatus: draft\n---\nHow we write records."),
        ("2024-03-14-meeting.md", BODY),
        ("01-intro.md", "---\nstatus: draft\n---\n## Background\n\nText."),
        ("guide.md", f"## Status\n\nSay whether it is accepted.\n\n{BODY}"),
        ("example.md", f"```\n## Status\n\nAccepted\n\n{BODY}```"),
    ],
)
def test_other_pages_stay_notes(read_one, path, text):
    assert read_one(text, path).kind == "note"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("cache.md", f"## Status\n\nAccepted\n\n{BODY}"),
        ("ADR-7.md", "Status: Accepted\n\nWe cache."),
        ("adr/0007-use-a-template-engine.md", BODY),
        ("adr/0007-cache/README.md", BODY),
        ("0007-cache.md", "**Status**\n\nAccepted\n\n**Decision**\n\nWe cache."),
    ],
)
def test_records_are_known_by_content_and_place(read_one, path, text):
    assert read_one(text, path).kind == "decision"
