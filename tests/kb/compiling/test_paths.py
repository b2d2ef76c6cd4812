import re

from kb.compiling.paths import Paths


def names(*titles):
    paths = Paths()
    return [paths.claim("rules", title).removeprefix(".lorewell/rules/") for title in titles]


def test_repeated_titles_are_numbered():
    assert names("Tests", "Tests 2", "TESTS", "Tésts") == [
        "tests.md",
        "tests-2.md",
        "tests-3.md",
        "tests-4.md",
    ]


def test_a_title_in_another_script_keeps_its_name_whatever_precedes_it():
    first, second = names("部署", "Тесты")

    assert re.fullmatch(r"page-[0-9a-f]{8}\.md", first)
    assert [second] == names("Тесты") != [first]


def test_no_title_makes_a_path_or_a_name_with_a_meaning():
    assert names("../../x", "AGENTS", "Claude", "nul", "a" * 300) == [
        "x.md",
        "agents-page.md",
        "claude-page.md",
        "nul-page.md",
        "a" * 60 + ".md",
    ]
