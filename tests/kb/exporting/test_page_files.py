from hypothesis import given, settings
from hypothesis import strategies as some
from ruamel.yaml import YAML

from ingest.readers.exported.pages import read_page_file
from kb.content import Content
from kb.exporting.page_files import evidence_text, page_text, unwrap_evidence
from kb.exporting.respelling import Respeller, restore

QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)
KEYS = some.sampled_from(["frontmatter", "title", "no", "owner", "a: b"])
VALUES = some.recursive(
    some.none() | some.booleans() | some.integers() | some.floats(-1e30, 1e30) | some.text(),
    lambda inner: some.lists(inner, max_size=3) | some.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
PIECES = ["[[a]]", "![[a|9]]", "[x](b.md)", "\n[r]: b.md\n", "`", "\r\n", "| ", "\n    ", "[[", "é"]


@QUICK
@given(some.dictionaries(KEYS, VALUES, max_size=3), some.text())
def test_any_fields_and_body_read_back_exactly(fields, body):
    text = page_text(page_id="x", content=Content(title="T", fields=fields), status="", body=body)

    page = read_page_file("T.md", text.encode())

    assert (page.fields, page.body) == (fields, body)
    assert YAML(typ="safe").load(text[4:].partition("\n---\n")[0])["title"] == "T"
    assert unwrap_evidence(evidence_text(body)) == body


@QUICK
@given(some.lists(some.sampled_from(PIECES), max_size=12).map("".join))
def test_respelling_can_be_undone(body):
    targets = {"name:a": ("x/Long name.md", "A"), "path:b.md": ("y/c.md", "C")}

    respelled, changes = Respeller(["x/Long name.md", "y/c.md"]).respell(body, "p.md", targets)

    assert restore(respelled, changes) == body
