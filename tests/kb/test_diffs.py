from kb.content import Content
from kb.diffs import diff_content, diff_text


def changes(before, after):
    pieces = [piece for passage in diff_text(before, after) for piece in passage]
    return [(piece.change, piece.text) for piece in pieces if piece.change != "same"]


def test_only_the_changed_words_are_marked():
    assert changes("It tries five times.\n", "It tries eight times.\n") == [
        ("removed", "five"),
        ("added", "eight"),
    ]


def test_a_changed_phrase_stays_in_one_piece():
    assert changes("a big dog.", "a small cat.") == [("removed", "big dog"), ("added", "small cat")]


def test_distant_changes_are_separate_passages():
    lines = [f"line {number}\n" for number in range(30)]

    assert len(diff_text("".join(lines), "".join(["first\n", *lines, "last\n"]))) == 2


def test_it_names_the_parts_that_differ():
    before = Content(title="A", body="same", fields={"when": "now", "gone": 1})
    after = Content(title="B", body="same", fields={"when": "now"})

    assert [diff.name for diff in diff_content(before, after)] == ["Title", "Field: Gone"]
