import posixpath

import pytest
from ruamel.yaml import YAML

from ingest.readers.obsidian.names import Names
from kb.actions.approval import approve_together
from kb.exporting.files import Export
from kb.markup.references import find_references
from kb.models import Attachment
from tests.spaces import fill


@pytest.fixture
def files(admin, space, make_page, edit_page, import_files):
    fill(admin, space, make_page, edit_page, import_files)
    return dict(Export(admin, space).files())


def test_it_is_a_vault_whose_links_lead_where_they_did(files):
    notes = {path: content.decode() for path, content in files.items() if b"lorewell_id" in content}
    names, red = Names(files), []
    for path, text in notes.items():
        head, body = text.removeprefix("---\n").split("\n---\n", 1)
        assert YAML(typ="safe").load(head)["title"]
        found = find_references(body)
        written = [item.target.written for item in (*found.mentions, *found.claims)]
        red += [name for name in written if not names.find(name, path)]

    assert sorted(red) == ["Gone", "Missing", "x.md"]
    assert (
        "[[Setup]], [[Setup (2)|Setup]], [it](Setup.md), [[New name#Top|Old name]]"
        in notes["Pool.md"]
    )
    assert '| [[What A B test 2\\|What? A/B: "test" #2]] |' in notes["Pool.md"]
    assert "`[[Old name]]`" in notes["Pool.md"]
    assert b"SIZE = 40" in files["Evidence/pool.py (evidence).md"]
    assert b"It took an hour" in files["Evidence/Incident review (version 1).md"]
    assert notes["Shop/docs/guide.md"].endswith("\n---\n![Plan](../img/plan%201.png)")
    assert "\nowner: Ana\n" in notes["Shop/docs/guide.md"]
    assert {"CLAUDE_.md", "Attachments/CON_.png", "Shop/img/plan 1.png"} <= files.keys()
    assert "Gone.md" not in map(posixpath.basename, files)


def test_a_deep_tree_keeps_its_paths_short(admin, space, make_page):
    parent = None
    for _ in range(8):
        parent = make_page("Ü" * 200, parent_id=parent).pk

    paths = [path for path, _ in Export(admin, space).files()]

    assert len(set(paths)) == 9
    assert max(map(len, paths)) < 240


def test_an_agent_gets_the_approved_version(admin, agent, editor, space, make_page, edit_page):
    rule = make_page("Rule", "Approved.", kind="instruction")
    approve_together(actor=admin, versions={rule.pk: 1})
    edit_page(rule, actor=editor, body="Not yet.")

    assert dict(Export(agent, space).files())["Rule.md"].endswith(b"Approved.")
    assert dict(Export(editor, space).files())["Rule.md"].endswith(b"Not yet.")


def test_a_file_lost_from_storage_is_named(admin, space, import_files):
    import_files({"a.md": "![](a.png)", "a.png": b"\x89PNG\0"})
    stored = Attachment.objects.get().file
    stored.storage.delete(stored.name)
    export = Export(admin, space)

    assert [path for path, _ in export.files()] == ["a.md", "lorewell-export.json"]
    assert export.missing == ["a.png"]
