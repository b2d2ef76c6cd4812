import pytest

from kb.merging import MergeConflict, merge_lists, merge_mappings, merge_text


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
        ("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"),
        ("a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"),
        ("a\nb\nc\n", "b\nc\n", "a\nb\nc\nd\n", "b\nc\nd\n"),
        ("a\nb", "a\nb\nc", "A\nb", "A\nb\nc"),
        ("a\nb", "a\nb\n", "A\nb", "A\nb\n"),
        ("a\r\nb\r\n", "A\r\nb\r\n", "a\r\nb\r\nc\r\n", "A\r\nb\r\nc\r\n"),
        ("a\nb\n", "b\n", "a\n", ""),
        ("", "a", "", "a"),
    ],
)
def test_separate_edits_merge(base, ours, theirs, merged):
    assert merge_text(base, ours, theirs) == merge_text(base, theirs, ours) == merged


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("a\n", "b\n", "c\n"),
        ("a\nb\n", "a\n", "a\nB\n"),
        ("a\n", "a\nb\n", "a\nc\n"),
        ("a\nb\nc\n", "c\n", "a\nx\nb\nc\n"),
        ("", "a", "b"),
    ],
)
def test_edits_of_one_place_conflict(base, ours, theirs):
    for first, second in [(ours, theirs), (theirs, ours)]:
        with pytest.raises(MergeConflict):
            merge_text(base, first, second)


def test_a_long_repetitive_page_merges():
    middle = "x\n\n" * 50_000
    assert merge_text(f"a\n{middle}z", f"A\n{middle}z", f"a\n{middle}Z") == f"A\n{middle}Z"


def test_lists_keep_both_sides_additions_and_removals():
    assert merge_lists(["a", "b"], ["b", "c"], ["a", "d"]) == ["d", "c"]


def test_fields_merge_by_key():
    assert merge_mappings({"a": 1, "b": 1}, {"b": 1}, {"a": 1, "b": 2}) == {"b": 2}
    with pytest.raises(MergeConflict):
        merge_mappings({"a": 1}, {}, {"a": 2})
