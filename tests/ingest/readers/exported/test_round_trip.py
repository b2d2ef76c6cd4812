import json

import pytest

from ingest.jobs import import_now
from ingest.origins import open_origin
from ingest.readers.formats import detect_format
from kb.errors import InvalidInput
from kb.models import Artifact, Attachment
from tests.ingest.readers.files import MemoryFiles
from tests.spaces import export, fill, portrait


@pytest.fixture
def bring(admin):
    def run(path, space):
        with open_origin(str(path)) as origin:
            return import_now(actor=admin, space=space, origin=origin).report

    return run


def test_a_rich_space_comes_back_the_same(
    admin, space, other_space, make_page, edit_page, import_files, bring, tmp_path
):
    fill(admin, space, make_page, edit_page, import_files)
    export(space, tmp_path / "out")

    report = bring(tmp_path / "out", other_space)

    before = portrait(space)
    assert len(before) == 18
    assert portrait(other_space) == before
    assert (report["format"], report["skipped"], report["links"]["lost"]) == ("lorewell", [], 0)
    assert Attachment.objects.filter(space=other_space).count() == 3
    again = bring(tmp_path / "out", other_space)
    assert again["unchanged"] == again["pages"] == report["pages"]


def test_a_real_site_comes_back_the_same(corpora, space, other_space, bring, tmp_path):
    bring(corpora / "imports/adr/madr", space)
    export(space, tmp_path / "out")

    assert bring(tmp_path / "out", other_space)["pages"] == 21
    assert portrait(other_space) == portrait(space)


def test_a_styled_table_and_a_status_come_back_the_same(space, other_space, bring, tmp_path):
    (tmp_path / "Plan.xhtml").write_text(
        '<table><tr><th colspan="2" style="color: red">Launch</th></tr><tr>'
        '<td><code>a|b</code></td><td><ac:structured-macro ac:name="status">'
        '<ac:parameter ac:name="title">LATE</ac:parameter></ac:structured-macro></td></tr></table>'
    )
    bring(tmp_path / "Plan.xhtml", space)
    export(space, tmp_path / "out")

    bring(tmp_path / "out", other_space)

    (page,) = portrait(other_space).values()
    assert all(part in page["body"] for part in ('colspan="2"', "a|b", "LATE"))
    assert portrait(other_space) == portrait(space)


def test_edits_made_in_another_tool_come_in(space, other_space, make_page, bring, tmp_path):
    parent, twin = make_page("Parent", kind="lesson"), make_page("Why?", "Because.")
    make_page("Child", f"See [[page:{twin.pk}]].\n", parent_id=parent.pk)
    out = tmp_path / "out"
    export(space, out)
    child = (out / "Parent/Child.md").read_text()
    (out / "Parent/Child.md").unlink()
    edited = child.replace("kind: note", "kind: note\ntags:\n  - new\nrating: 5") + "More.\n"
    (out / "Moved.md").write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    (out / "Parent/Added.md").write_text("Links to [[Moved]].")

    assert bring(out, other_space)["links"] == {"resolved": 2, "broken_in_source": 0, "lost": 0}

    pages = {page.title: page for page in Artifact.objects.filter(space=other_space)}
    assert pages["Child"].body == "See [[Why|Why?]].\nMore.\n"
    assert (pages["Child"].tags, pages["Child"].fields) == (["new"], {"frontmatter": {"rating": 5}})
    assert pages["Child"].parent == pages["Added"].parent == pages["Parent"]
    assert pages["Added"].head.links.get().target == pages["Child"]


def test_a_file_that_has_gone_is_reported(space, other_space, make_page, bring, tmp_path):
    make_page("Kept"), make_page("Lost")
    export(space, tmp_path / "out")
    (tmp_path / "out/Lost.md").unlink()

    report = bring(tmp_path / "out", other_space)

    assert (report["pages"], [item["path"] for item in report["skipped"]]) == (1, ["Lost.md"])


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (json.dumps({"format": "lorewell-export", "version": 2}), "version 2 of the export format"),
        ('{"format": "lorewell-export", "version": 1, "pages": [', "is damaged"),
        ("[]", "is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_read_says_why(manifest, message):
    files = MemoryFiles({"lorewell-export.json": manifest, "a.md": "Text"})

    with pytest.raises(InvalidInput, match=message):
        list(detect_format(files).read(files))
