from kb.texts import clipped_line, counted, mended, storable


def test_what_postgresql_refuses_is_removed_or_marked():
    assert storable("a\0b\ud83dc") == "abc"
    assert storable("a\0b", instead="?") == "a?b"


def test_halves_of_a_pair_are_joined_and_a_lone_one_is_marked():
    assert mended("\ud83d\ude00\0 \ud83d") == "😀 \ufffd"


def test_a_clipped_line_is_never_longer_than_asked():
    assert clipped_line("one\n two", 7) == "one two"
    assert clipped_line("one\n two three", 5) == "one…"


def test_counts_take_their_plurals():
    assert [counted(n, "person,people") for n in (1, 1_200)] == ["1 person", "1,200 people"]
    assert counted(0, "page") == "0 pages"
