import os

import pytest

from ingest.origins import open_origin
from kb.errors import InvalidInput

COMMITTED = [".gitignore", "AGENTS.md", "docs/a.md"]


def test_a_working_tree_gives_its_working_files_and_head(repository, write, git):
    write({"docs/a.md": "Edited", "docs/new.md": "", "docs/x.tmp.md": "", "build/out.md": ""})
    with open_origin(str(repository)) as origin:
        assert (origin.kind, origin.name) == ("git", "wiki")
        assert origin.commit == git(repository, "rev-parse", "HEAD")
        assert origin.paths == [*COMMITTED, "docs/new.md"]
        assert origin.read("docs/a.md") == b"Edited"


def test_a_folder_inside_a_working_tree(repository, write, git):
    write({"docs/x.tmp.md": "", "docs/new/b.md": "", "docs/new/y.tmp.md": ""})
    with open_origin(str(repository / "docs")) as origin:
        assert origin.paths == ["a.md", "new/b.md"]
        assert origin.commit == git(repository, "rev-parse", "HEAD")


@pytest.mark.parametrize("folder", ["build", "build/site"])
def test_an_ignored_folder_that_is_asked_for_is_read(repository, write, folder):
    write({f"{folder}/out.md": ""})
    with open_origin(str(repository / folder)) as origin:
        assert (origin.kind, origin.commit, origin.paths) == ("folder", "", ["out.md"])


def test_a_subfolder_of_a_repository_that_ignores_by_default(repository, write):
    write({".gitignore": "*\n!*/\n!*.md\n", "docs/a.log": ""})
    with open_origin(str(repository / "docs")) as origin:
        assert (origin.kind, origin.paths) == ("git", ["a.md"])


def test_a_linked_worktree(repository, git, tmp_path):
    git(repository, "worktree", "add", tmp_path / "branch")
    with open_origin(str(tmp_path / "branch")) as origin:
        assert (origin.kind, origin.paths) == ("git", COMMITTED)


def test_a_repository_without_commits(write, git):
    folder = write({"a.md": ""})
    git(folder, "init")
    with open_origin(str(folder)) as origin:
        assert (origin.commit, origin.paths) == ("", ["a.md"])
    with pytest.raises(InvalidInput, match="no commit"), open_origin(folder.as_uri()):
        pass


def test_a_bare_repository(repository, git, tmp_path):
    git(tmp_path, "clone", "--bare", repository, "handbook.git")
    with open_origin(str(tmp_path / "handbook.git")) as origin:
        assert (origin.kind, origin.name, origin.paths) == ("git", "handbook", COMMITTED)
        assert [origin.read(path) for path in COMMITTED[1:]] == [b"Rules", b"First"]
        assert [item.path for item in origin.skipped] == ["CLAUDE.md"]


def test_a_file_url_gives_the_committed_files(repository, write, git):
    head = git(repository, "rev-parse", "HEAD")
    git(repository, "update-index", "--add", "--cacheinfo", f"160000,{head},vendor")
    git(repository, "commit", "-m", "Add a submodule")
    write({"docs/a.md": "Edited"})
    with open_origin(repository.as_uri()) as origin:
        assert origin.read("docs/a.md") == b"First"
        assert "Submodules" in origin.skipped[-1].reason


def test_a_repositorys_settings_run_nothing(repository, write, git, tmp_path):
    marker = tmp_path / "ran"
    write({".gitattributes": "* filter=mark\n", "docs/a.md": "Edited"})
    for setting in ("core.fsmonitor", "filter.mark.clean", "filter.mark.smudge", "core.pager"):
        git(repository, "config", setting, f"touch {marker}; cat")
    for location in (str(repository), str(repository / "docs"), repository.as_uri()):
        with open_origin(location) as origin:
            assert all(origin.read(path) for path in origin.paths)
    assert not marker.exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files to another user")
def test_another_users_repository(repository, git):
    head = git(repository, "rev-parse", "HEAD")
    for path in (repository, *repository.rglob("*")):
        os.chown(path, 54321, 54321, follow_symlinks=False)
    for location in (str(repository), repository.as_uri()):
        with open_origin(location) as origin:
            assert (origin.commit, origin.paths) == (head, COMMITTED)
