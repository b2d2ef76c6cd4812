import os

import pytest

from ingest.origins import limits, open_origin
from kb.errors import InvalidInput


def reasons(origin):
    return {item.path: item.reason for item in origin.skipped}


def test_a_folder_lists_sorted_composed_paths(write):
    folder = write({"b.md": "B", "a/cafe\u0301.md": "C", "a/logo.png": ""})
    with open_origin(f"{folder}/a/../") as origin:
        assert (origin.kind, origin.name, origin.commit) == ("folder", "wiki", "")
        assert origin.locator == str(folder)
        assert origin.paths == ["a/café.md", "a/logo.png", "b.md"]
        assert origin.read("a/café.md") == b"C"


def test_tool_folders_are_left_out_and_hidden_ones_reported(write):
    kept = [".claude/CLAUDE.md", ".cursor/rules/a.mdc", ".cursorrules", "env/setup.md"]
    tools = [".git/a.md", "web/node_modules/a.md", ".lorewell/a.md", ".claude/worktrees/a/a.md"]
    others = ["py/pyvenv.cfg", "py/a.md", ".DS_Store", "._a.md", ".trash/a.md"]
    with open_origin(str(write(dict.fromkeys(kept + tools + others, "")))) as origin:
        assert origin.paths == kept
        assert reasons(origin) == {".trash": "Hidden folders are left out."}


def test_links_and_special_files_are_skipped_with_a_reason(write, tmp_path):
    folder = write({"AGENTS.md": "Rules", ".git/config": ""})
    (tmp_path / "private.md").write_text("Private")
    targets = {"CLAUDE.md": "AGENTS.md", "out.md": "../private.md", "config.md": ".git/config"}
    for name, target in (targets | {"loop": ".", "self.md": "self.md"}).items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.md")
    with open_origin(str(folder)) as origin:
        assert origin.paths == ["AGENTS.md"]
        assert set(reasons(origin)) == {*targets, "loop", "self.md", "pipe.md"}
        assert "out of the source" in reasons(origin)["out.md"]
        with pytest.raises(InvalidInput, match="no such file"):
            origin.read("../private.md")


@pytest.mark.parametrize("target", [".ai/rules.md", "docs/rules.md"])
def test_a_link_that_makes_a_file_rules_is_followed(write, target):
    folder = write({target: "Rules"})
    (folder / "CLAUDE.md").symlink_to(target)
    with open_origin(str(folder)) as origin:
        assert origin.read("CLAUDE.md") == b"Rules"


def test_odd_names_can_be_stored(write):
    with open_origin(str(write({"caf\udce9.md": "A", "two\nlines.md": "B"}))) as origin:
        assert origin.paths == ["café.md"]
        assert list(reasons(origin)) == ["two\ufffdlines.md"]


def test_one_bad_file_leaves_the_rest_readable(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    folder = write({"big.md": "123456", "gone.md": "", "good.md": "Good"})
    with open_origin(str(folder)) as origin:
        (folder / "gone.md").unlink()
        for path, cause in {"big.md": "over the limit", "gone.md": "No such file"}.items():
            with pytest.raises(InvalidInput, match=cause):
                origin.read(path)
        assert origin.read("good.md") == b"Good"


def test_too_deep_a_folder_is_skipped(write):
    deepest = "d/" * limits.MAX_DEPTH
    with open_origin(str(write({f"{deepest}a.md": "", f"{deepest}d/b.md": ""}))) as origin:
        assert origin.paths == [f"{deepest}a.md"]
        assert "64 folders deep" in origin.skipped[0].reason


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_MARKDOWN_BYTES"])
def test_too_much_is_refused(write, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    folder = write({"a.md": "A", "b.md": "B"})
    with pytest.raises(InvalidInput, match=r"more than|over the limit"), open_origin(str(folder)):
        pass


def test_an_upload_keeps_its_original_name(write):
    upload = write({"upload": "Rules"}) / "upload"
    with open_origin(str(upload), name="C:\\Users\\CLAUDE.md") as origin:
        assert (origin.kind, origin.paths) == ("file", ["CLAUDE.md"])
        assert origin.read("CLAUDE.md") == b"Rules"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "no file or folder"), ("a.zip", "not a zip"), ("b.zip", "is empty")],
)
def test_an_unusable_source_names_the_cause(write, name, cause):
    folder = write({"a.zip": "Text", "b.zip": ""})
    with pytest.raises(InvalidInput, match=cause), open_origin(str(folder / name)):
        pass
