import random
from collections import Counter
from contextlib import suppress

import pytest

from kb.merging import Clash, MergeConflict, merge_lists, merge_mappings, merge_parts, merge_text

LONG = "We wait 30 seconds for each reply from the bank and then retry 5 times. It is logged.\n"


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
        ("a\nb\n", "a\nnew\nb\n", "A\nb\n", "A\nnew\nb\n"),
        ("a\nx\nx\nb\n", "a\nx\nx\nx\nb\n", "a\nx\nx\nx\nb\nc\n", "a\nx\nx\nx\nb\nc\n"),
        (
            LONG,
            LONG.replace("30", "60"),
            LONG.replace("5", "8"),
            LONG.replace("30", "60").replace("5", "8"),
        ),
        ("一つ。二つ。三つ。", "壱。二つ。三つ。", "一つ。二つ。参。", "壱。二つ。参。"),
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
        (LONG, LONG.replace("30", "2"), LONG.replace("seconds", "minutes")),
        (LONG, "", LONG.replace("30", "2")),
        # Nobody can tell which of the equal lines was deleted.
        ("x\nx\nx\n", "x\nx\n", "A\nx\nx\n"),
        # One line moved to two places, and a line both moved and deleted.
        ("m\na\nb\nc\nd\n", "a\nb\nm\nc\nd\n", "a\nb\nc\nd\nm\n"),
        ("m\na\nb\nc\n", "a\nb\nc\nm\n", "a\nb\nc\n"),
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


def test_a_conflict_keeps_both_sides_and_everything_else():
    parts = merge_parts("a\nb\nc\nd\ne", "A\nb\nours\nd\ne", "a\nb\ntheirs\nd\nE")

    assert parts == ["A\n", "b\n", Clash("ours\n", "theirs\n"), "d\n", "E"]


def edited(chance, lines, name):
    """Adds, rewrites and deletes lines. Each line that it writes is unlike any other."""
    lines = list(lines)
    for number in range(chance.randint(1, 3)):
        at = chance.randint(0, len(lines))
        lines[at : at + chance.randint(0, 1)] = [f"{name}{number}\n"] * chance.randint(0, 1)
    return lines


def test_among_repeated_lines_no_edit_is_lost_or_doubled():
    chance, merges = random.Random(7), 0
    for _ in range(4000):
        base = [chance.choice(["x\n", "\n", "- y\n", f"line{n}\n"]) for n in range(12)]
        ours = edited(chance, base, "ours")
        # Half the time theirs already holds our edit, as when a save is sent twice.
        is_repeat = chance.random() < 0.5
        theirs = edited(chance, ours if is_repeat else base, "theirs")
        with suppress(MergeConflict):
            merged = Counter(merge_text(*map("".join, (base, ours, theirs))).splitlines(True))
            merges += 1
            for line in {*base, *ours, *theirs} - {"x\n", "\n", "- y\n"}:
                sides = (line in ours, line in theirs)
                assert merged[line] == (all(sides) if line in base else any(sides)), (ours, theirs)
    assert merges > 1500
