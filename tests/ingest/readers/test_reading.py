import json
from collections import Counter
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.decoding import decode_text
from ingest.documents import Document, Skipped, TextFile
from ingest.origins import open_origin
from ingest.readers import is_readable, read_documents, reading

FRAGMENTS = [
    *("---\n", "+++\n", "```\n", "\n", "# ", "## ", "- ", "> ", "    ", "| a | b |\n|-|-|\n"),
    *("## Status\n", "## Decision\n", "Status: ", "title: ", "tags: ", "globs: ", "Accepted"),
    *("Superseded by ", "ADR-1", "[a](b.md)", "[x]: y\n", "<!-- ", "-->", "@AGENTS.md", "word "),
    *"[]{}*`:.,\"'!&1é",
]


def test_readable_files():
    assert all(map(is_readable, ["a.MD", "a.Markdown", "a/b.mdx", "a.mdc", "a/.cursorrules"]))
    assert not any(map(is_readable, ["a.png", "a.md.bak", "md", "a.md/b"]))


def test_reading_order(read):
    files = {
        "README.md": "Text",
        "z.md": "---\nsidebar_position: 1\n---\n",
        "guide/index.md": "---\nnav_order: 2\n---\n",
        "guide/b.md": "---\nweight: -1\n---\n",
        "guide/a.md": "Text",
        "step 2.md": "Text",
        "Step 10.md": "Text",
        ".github/a.md": "Text",
    }
    assert [item.path for item in read(dict(sorted(files.items())))] == list(files)


def test_every_file_is_accounted_for(read, monkeypatch):
    read_page = reading.read_page
    monkeypatch.setattr(
        reading,
        "read_page",
        lambda path, *rest, **more: 1 / 0 if path == "b.md" else read_page(path, *rest, **more),
    )
    *skipped, page = read({"a.md": " \n", "b.md": "Text", "c.png": "Text", "d.md": "Text"})
    assert skipped == [
        Skipped("a.md", "The file is empty."),
        Skipped("b.md", "The file could not be read as Markdown (ZeroDivisionError)."),
        Skipped("c.png", "Not a Markdown file."),
    ]
    assert page.body == "Text"


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_text_gives_storable_documents(text):
    paths = {"page.md", "adr/0001-a.md", "api/AGENTS.md", ".cursor/rules/a.mdc"}
    results = read_documents([TextFile(path, text) for path in paths])
    documents = [item for item in results if isinstance(item, Document)]
    assert {item.path for item in results} == paths
    assert not any("could not" in item.reason for item in results if isinstance(item, Skipped))
    assert len({document.key for document in documents}) == len(documents)
    for document in documents:
        assert 0 < len(document.title.strip()) <= 500
        assert "\\u0000" not in json.dumps(asdict(document), allow_nan=False)


@pytest.mark.parametrize(
    ("source", "counts"),
    [
        ("commonplace", {"note": 367}),
        ("obsidian/help-en", {"note": 173}),
        ("adr/nygard-govuk-aws", {"accepted": 29, "candidate": 7, "superseded": 2}),
        ("adr/madr", {"accepted": 18, "candidate": 1, "note": 2}),
        ("agent-rules/marvin.zip", {"always": 8, "paths": 28}),
        ("agent-rules/vision-agents.zip", {"always": 5}),
    ],
)
def test_real_sources(corpora, source, counts):
    with open_origin(str(corpora / "imports" / source)) as origin:
        paths = filter(is_readable, origin.paths)
        documents = read_documents([TextFile(p, decode_text(origin.read(p))) for p in paths])
    labels = [
        d.status if d.kind == "decision" else d.fields.get("placement", d.kind) for d in documents
    ]
    assert Counter(labels) == counts
