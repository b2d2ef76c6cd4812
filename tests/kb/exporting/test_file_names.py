import pytest

from kb.exporting.file_names import Paths, safe_name


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("My note #2", "My note 2.md"),
        ("../../etc/passwd", "etc passwd.md"),
        ("nul", "nul_.md"),
        ("COM1.backup", "COM1_.backup.md"),
        (".hidden.", "hidden.md"),
        ("???", "Untitled.md"),
        ("100% `sure`\u202e", "100% sure.md"),
        ("AGENTS", "AGENTS_.md"),
        ("語" * 100, "語" * 45 + ".md"),
    ],
)
def test_a_title_becomes_a_name_that_every_system_takes(title, name):
    assert safe_name(title, ".md") == name


def test_names_that_a_system_would_confuse_are_numbered():
    paths = Paths()

    files = [paths.file("", name) for name in ("ITEM.md", "ITEM.md", "Item.md", "item (2).md")]

    assert files == ["ITEM.md", "ITEM (2).md", "Item (3).md", "item (2) (2).md"]
    assert paths.folder("", "item.md") == "item.md (4)"
    assert [paths.exactly(path) for path in ("item.md/a.png", "../a.png")] == [None, None]
