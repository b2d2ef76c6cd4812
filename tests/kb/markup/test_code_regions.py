import pytest

from kb.markup.code_regions import without_code


@pytest.mark.parametrize(
    ("text", "blanked"),
    [
        ("a `b` ``c`d`` `e", "a ... ....... `e"),
        ("\\`a `b`\r\n\r\nc`", "\\`a ...\r\n\r\nc`"),
        ("> ```\n> a\n\nb", ".....\n...\n\nb"),
        ("- a\n\n    b\n\n      c", "- a\n\n    b\n\n......."),
        ("[^1]: a\n\n    b", "[^1]: a\n\n    b"),
    ],
)
def test_code_is_blanked_and_nothing_moves(text, blanked):
    assert without_code(text, blank=".") == blanked
