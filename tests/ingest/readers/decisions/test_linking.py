import pytest


def record(status, frontmatter="", more=""):
    return f"---\n{frontmatter}\n---\n## Status\n\n{status}\n\n## Decision\n\nWe cache.\n\n{more}"


@pytest.mark.parametrize(
    "successor",
    [
        record("Accepted\n\nSupersedes [1. Old](./0001-old.md)"),
        record("Accepted; supersedes ADR-0001"),
        record("Accepted\n\nSupercedes: 1"),
        record("Accepted\n\nReplaces [[0001-old]]"),
        record("Accepted\n\nSupersedes [old][1]", more="[1]: https://host.invalid/0001-old.md"),
        record("Accepted", frontmatter="supersedes: [0001]"),
        record("Accepted", more="## Links\n\n* Supersedes [ADR-1](0001-old.md)"),
        record("Accepted", more="This decision supersedes ADR 1, which was slow."),
    ],
)
def test_an_accepted_record_supersedes_one_that_still_says_accepted(read, successor):
    old, new = read({"adr/0001-old.md": record("Accepted"), "adr/0002-new.md": successor})
    assert new.fields["links"] == [{"relation": "supersedes", "target": "0001-old.md"}]
    assert (old.status, new.status) == ("superseded", "accepted")
    assert old.fields["recorded_status"] == "Accepted"


@pytest.mark.parametrize(
    ("successor", "relations"),
    [
        (record("Proposed\n\nSupersedes ADR-1"), ["supersedes"]),
        (record("Rejected\n\nSupersedes ADR-1"), ["supersedes"]),
        (record("Accepted\n\nPartially supersedes ADR-1"), ["supersedes"]),
        (record("Accepted\n\nSupersedes ADR-1 in part"), ["supersedes"]),
        (record("Accepted\n\nAmends ADR-1"), ["extends"]),
        (record("Accepted\n\nAmended by ADR-1"), ["extended-by"]),
        (record("Accepted. Replaces 1 server."), []),
        (record("Accepted", more="ADR-7 supersedes ADR-1."), []),
        (record("Accepted", more="It replaces the queue from ADR-1."), []),
        (record("Accepted", more="`x`\n\n    Supersedes ADR-1"), []),
    ],
)
def test_anything_less_leaves_it_accepted(read, successor, relations):
    old, new = read({"0001-old.md": record("Accepted"), "0002-new.md": successor})
    assert old.status == "accepted"
    assert [link["relation"] for link in new.fields.get("links", [])] == relations


def test_a_number_means_a_sibling(read):
    old, *_ = read(
        {
            "a/0001-old.md": record("Superseded by ADR-0012 and ADR-13"),
            "a/0012-new one.md": record("Accepted"),
            "b/0012-other.md": record("Accepted"),
            "b/0013-moved.md": record("Accepted"),
        }
    )
    assert old.fields["links"] == [
        {"relation": "superseded-by", "target": "0012-new%20one.md"},
        {"relation": "superseded-by", "target": "../b/0013-moved.md"},
    ]


def test_a_number_that_two_records_share_is_not_guessed(read):
    files = {"0001-a.md": "Accepted", "0001-b.md": "Accepted", "0002-c.md": "Accepted; replaces 1"}
    records = read({path: record(status) for path, status in files.items()})
    assert {item.status for item in records} == {"accepted"}


def test_a_missing_successor_still_supersedes(read_one):
    old = read_one(record("Accepted", frontmatter="superseded_by: 0009-gone.md"), "0001-old.md")
    assert old.status == "superseded"
    assert old.fields["links"] == [{"relation": "superseded-by", "target": "0009-gone.md"}]
