import pytest

from ingest.origins import open_origin


def versions(origin, path):
    return [(one.content, one.stamp.summary) for one in origin.history(path)]


@pytest.fixture
def edited(repository, git):
    (repository / "docs/a.md").write_text("Second")
    git(
        repository,
        "commit",
        "-am",
        ":tada: Reword",
        "--author=Åsa <a@example.invalid>",
        "--date=@1500000000 +0000",
    )
    git(repository, "mv", "docs/a.md", "docs/é b.md")
    git(repository, "commit", "-m", "Rename")
    return repository


def test_history_follows_a_rename(edited):
    with open_origin(f"file://{edited}") as origin:
        assert versions(origin, "docs/é b.md") == [
            (b"First", "Start"),
            (b"Second", ":tada: Reword"),
        ]
        *_, last = origin.history("docs/é b.md")
        assert (last.stamp.author, last.stamp.date.year) == ("Åsa", 2017)


def test_a_working_trees_own_edit_comes_last(edited):
    (edited / "docs/é b.md").write_text("Third")
    (edited / "docs/new.md").write_text("New")
    with open_origin(str(edited / "docs")) as origin:
        assert [content for content, _ in versions(origin, "é b.md")] == [
            b"First",
            b"Second",
            b"Third",
        ]
        assert versions(origin, "new.md") == [(b"New", "")]


def test_reading_history_starts_none_of_the_repositorys_programs(edited, git, tmp_path):
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    (edited / ".git/info").mkdir(exist_ok=True)
    (edited / ".git/info/attributes").write_text("* diff=own\n")
    for name in ("diff.external", "diff.own.textconv", "gpg.program", "core.pager"):
        git(edited, "config", name, program)
    git(edited, "config", "log.showSignature", "true")
    with open_origin(str(edited)) as origin:
        assert len(versions(origin, "docs/é b.md")) == 2
    assert not (tmp_path / "ran").exists()


def test_a_plain_folder_has_no_history(write):
    with open_origin(str(write({"a.md": "A"}))) as origin:
        assert versions(origin, "a.md") == []
