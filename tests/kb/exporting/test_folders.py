import pytest
from django.core.management import CommandError

from tests.spaces import export


def listing(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_second_export_follows_the_space_and_leaves_other_files(
    space, make_page, edit_page, tmp_path
):
    page, touched = make_page("Old"), make_page("Touched")
    (tmp_path / "mine.md").write_text("Mine.")
    first = export(space, tmp_path)
    assert (first["pages"], first["written"], first["format_version"]) == (2, 3, 1)
    assert export(space, tmp_path)["written"] == 0
    (tmp_path / "Touched.md").write_text("By hand.")
    edit_page(page, title="New"), edit_page(touched, title="Other")

    result = export(space, tmp_path)

    assert listing(tmp_path).keys() == {
        *("mine.md", "New.md", "Other.md", "Touched.md", "lorewell-export.json")
    }
    assert (result["removed"], len(result["warnings"])) == (1, 1)


@pytest.mark.parametrize("was_exported", [False, True])
def test_it_writes_nothing_if_a_file_is_not_ours(space, make_page, tmp_path, was_exported):
    make_page("Notes")
    if was_exported:
        export(space, tmp_path)
    (tmp_path / "Notes.md").write_text("Mine.")
    make_page("Another", position=-1)
    before = listing(tmp_path)

    with pytest.raises(CommandError, match=r"Nothing was written.*Notes\.md"):
        export(space, tmp_path)

    assert listing(tmp_path) == before


def test_it_leaves_the_export_of_another_space(space, other_space, tmp_path):
    export(space, tmp_path)

    with pytest.raises(CommandError, match="holds an export of 'payments'"):
        export(other_space, tmp_path)


def test_it_does_not_follow_a_link_out_of_the_folder(space, make_page, tmp_path):
    make_page("Child", parent_id=make_page("Parent").pk)
    (tmp_path / "out").mkdir(), (tmp_path / "elsewhere").mkdir()
    (tmp_path / "out/Parent").symlink_to(tmp_path / "elsewhere")

    with pytest.raises(CommandError, match="symbolic link"):
        export(space, tmp_path / "out")

    assert listing(tmp_path) == {}
