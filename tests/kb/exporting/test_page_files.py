from hypothesis import given, settings
from hypothesis import strategies as some
from ruamel.yaml import YAML

from ingest.readers.exported.pages import read_page_file
from kb.content import Content
from kb.exporting.page_files import evidence_text, page_text, unwrap_evidence
from kb.exporting.respelling import Respeller, restore
from kb.markup.wikilinks import parse_href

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


def test_a_link_to_a_file_loses_its_closing_slash():
    targets = {parse_href("b.md/").key: ("b.md", "B")}

    assert Respeller(["b.md"]).respell("[x](b.md/#c)", "a.md", targets)[0] == "[x](b.md#c)"
