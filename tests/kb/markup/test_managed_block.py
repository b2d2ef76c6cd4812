import pytest

from kb.errors import InvalidInput
from kb.markup.managed_block import BEGIN, END, marked, text_around_block, without_block

BLOCK = marked("Compiled.")


def around(text, newline="\n"):
    return text_around_block(text, newline=newline, file_name="AGENTS.md")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_finds_the_block_whatever_ends_the_lines(newline):
    text = f"\ufeffMine.\n\n{BLOCK}Also mine.".replace("\n", newline)

    assert around(text) == (f"\ufeffMine.{newline * 2}", "Also mine.")
    assert without_block(text) == f"\ufeffMine.{newline * 2}Also mine."


@pytest.mark.parametrize(
    ("text", "gap"), [("", ""), ("\ufeff", ""), ("a", "\n\n"), ("a\n", "\n"), ("a\n\n", "")]
)
def test_a_first_block_follows_one_blank_line(text, gap):
    assert around(text) == (text + gap, "")


@pytest.mark.parametrize("rest", ["Run:\n```sh\nmake", "Mine.\n\n<!-- draft\n", "<pre>\nmake\n"])
@pytest.mark.parametrize("top", ["", "\ufeff", "---\nowner: web\n---\n"])
def test_a_first_block_goes_above_what_was_never_closed(top, rest):
    assert around(top + rest) == (top, rest)
    assert around(top + BLOCK + rest) == (top, rest)


def test_markers_in_a_fence_are_an_example():
    example = f"- ```sh\n  make\n  ```\n\n```\n{BLOCK}```\n\n"

    assert around(example) == (example, "")
    assert without_block(example + BLOCK) == example


def test_a_fence_typed_into_the_block_does_not_hide_its_end():
    assert around(f"{BEGIN}\n```\n{END}\nMine.\n") == ("", "Mine.\n")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"a\n{BEGIN}\nb\n", "begin marker on line 2 has no lorewell:end"),
        (f"a\n{END}\n", "end marker on line 2 has no lorewell:begin"),
        (f"{END}\n{BEGIN}\n", "end marker on line 1 has no lorewell:begin"),
        (f"{BEGIN}\nMine.\n{BLOCK}", "line 3 has a second lorewell:begin"),
        (BLOCK + BLOCK, "line 4 has a second lorewell:begin"),
        (BLOCK + END, "line 4 has a second lorewell:end"),
        (f"{BEGIN}\n{END} Mine.\n", "end marker on line 2 is damaged"),
        (f"<!-- lorewell:begin\n{END}\n", "begin marker on line 1 is damaged"),
    ],
)
def test_it_names_what_is_wrong_with_the_markers(text, problem):
    with pytest.raises(InvalidInput, match=problem):
        around(text)


def test_an_import_skips_every_whole_block_and_keeps_a_damaged_one():
    assert without_block(f"a\n{BLOCK}b\n{BLOCK}{BEGIN}\nc\n") == f"a\nb\n{BEGIN}\nc\n"


@pytest.mark.parametrize("forged", [END, BEGIN, "  <!--Lorewell : END-->", f"```\n{END}\n```"])
def test_content_cannot_pass_for_a_marker(forged):
    assert around(marked(f"a\n{forged}\nb")) == ("", "")
