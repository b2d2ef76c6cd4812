from datetime import date

import pytest

from kb.errors import InvalidInput
from kb.search.syntax import Query, parse


def read(text):
    return parse(text, kinds=lambda: ["note", "decision"], today=date(2026, 3, 31))


def test_each_piece_goes_to_its_place():
    assert read(
        'pool “max size” -staging -"load test" Kind:Decision tag:"On Call" -tag:#old'
    ) == Query(
        text="pool “max size”",
        phrases=["max size"],
        excluded=["staging", "load test"],
        wanted={"kind": ["decision"], "tag": ["on call"]},
        unwanted={"tag": ["old"]},
    )


@pytest.mark.parametrize(
    "text",
    [
        "rm -rf build",
        "git push --force",
        "exit code -100",
        "status:500 kind:Deployment in:memory",
        "after:each",
        'an unclosed "quote',
        'Which came first, "The Guest" or "Next"?',
        'ERROR: relation "users" does not exist at character 15',
        "- -",
    ],
)
def test_what_people_paste_stays_words(text):
    assert read(text) == Query(text)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("date:2024-02", date(2024, 2, 1), date(2024, 2, 29)),
        ("date:2026/3/5", date(2026, 3, 5), date(2026, 3, 5)),
        ("after:2025 before:2026-02", date(2025, 1, 1), date(2026, 1, 31)),
        ("after:1m", date(2026, 2, 28), None),
    ],
)
def test_dates(text, first, last):
    assert read(text) == Query(first_day=first, last_day=last)


@pytest.mark.parametrize("text", ["after:2026-13", "date:3/4/26", "before:0001", "after:9999y"])
def test_a_bad_date_says_how_to_write_one(text):
    with pytest.raises(InvalidInput, match="is not a date"):
        read(text)


def test_a_status_that_is_never_found_says_so():
    with pytest.raises(InvalidInput, match="leaves out retired pages"):
        read("status:retired")
