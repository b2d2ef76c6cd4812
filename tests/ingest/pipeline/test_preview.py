"""These tests have no database, which shows that a preview touches none."""

import json
from dataclasses import asdict

from ingest.documents import Format, Version
from ingest.origins import open_origin
from ingest.pipeline import preview
from ingest.readers import formats
from tests.ingest.pipeline.items import SECRET, document, evidence


def preview_of(tmp_path, monkeypatch, *items):
    given = Format(name="given", label="Given", detect=bool, read=lambda _files: iter(items))
    monkeypatch.setattr(formats, "FORMATS", [given])
    with open_origin(str(tmp_path)) as origin:
        return preview.preview_origin(origin)


def test_it_counts_and_shows_neither_secrets_nor_restricted_pages(tmp_path, monkeypatch):
    shown = preview_of(
        tmp_path,
        monkeypatch,
        document("Home", f"Use {SECRET}", history=(Version("Old"),), unconverted=("toc",)),
        document("Payroll", "Payroll", is_restricted=True),
        evidence("t", "Talk"),
    )

    assert (shown.format, shown.pages, shown.revisions, shown.evidence) == ("given", 1, 1, 1)
    assert (shown.restricted, shown.secrets, shown.unconverted) == (1, 1, {"toc": 1})
    assert [sample.body for sample in shown.samples] == ["Use SCRUBBED-github-token", "Talk"]
    assert not any(word in json.dumps(asdict(shown)) for word in (SECRET, "Payroll"))


def test_a_long_tree_keeps_its_upper_levels(tmp_path, monkeypatch):
    monkeypatch.setattr(preview, "MOST_ROWS", 3)
    children = [document(key, parent_key="A") for key in "123"]

    shown = preview_of(tmp_path, monkeypatch, document("A"), *children, document("B"))

    assert [(row.depth, row.title, row.below) for row in shown.tree] == [
        (0, "A", 3),
        (1, "1", 0),
        (0, "B", 0),
    ]
