import pytest

from ingest.readers.rst import rst_to_markdown
from kb.errors import InvalidInput
from kb.markup.render import Surroundings, render


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("*a* **b** ``c`d`` `e` H\\ :sub:`2`\\ O", "*a* **b** ``c`d`` *e* H<sub>2</sub>O"),
        ("un\\ *(real)*\\ ly", "un<em>(real)</em>ly"),
        ("a_b [[x]] <tag> \\*y\\* &amp;", "a_b \\[\\[x\\]\\] \\<tag> \\*y\\* \\&amp;"),
        ("\\# 1", "\\# 1"),
        ("1\\. one", "1\\. one"),
        ("`Site <https://a.example/(1)>`_", "[Site](https://a.example/%281%29)"),
        (
            "Site_ and https://a.example\n\n.. _Site: b.html",
            "[Site](b.html) and <https://a.example>",
        ),
        (
            "So [#n]_ [C1]_.\n\n.. [#n] One.\n.. [C1] Two.",
            "So [^1] [^C1].\n\n[^1]: One.\n\n[^C1]: Two.",
        ),
        ("|x| |copy| |unknown|\n\n.. |x| replace:: *why*", "*why* © |unknown|"),
        ("|x|\n\n.. |x| replace:: Ours |release|", "Ours |release|"),
        ("Missing_ [9]_", "Missing \\[9\\]"),
        (
            "3. Do::\n\n      a\n\n      b\n4. End",
            "3. Do:\n\n   ```\n   a\n\n   b\n   ```\n\n4. End",
        ),
        ("term : kind\n  Meaning.", "- **term** : **kind**\n\n  Meaning."),
        ("Text\n\n:param x: A number.", "Text\n\n- **param x**: A number."),
        ("-a, --all  Everything.", "- `-a, --all`: Everything."),
        ("A\n\n.. only:: html\n\n  Web\n  ===\n\n  B\n\nC", "A\n\n## Web\n\nB\n\nC"),
        ("- A\n\n  .. only:: html\n\n    B\n\nC", "- A\n\n  B\n\nC"),
        ("| One\n| Two", "One<br>\nTwo"),
        (">>> 1\n1", "```pycon\n>>> 1\n1\n```"),
        (".. a comment\n\n.. contents::\n\nText", "<!-- a comment -->\n\nText"),
        (".. highlight:: c\n\n::\n\n  x;", "```c\nx;\n```"),
        (".. code-block:: sh\n  :caption: Run\n  :odd: 1\n\n  ls", "**Run**\n\n```sh\nls\n```"),
        (".. Note:: Start\n   goes on.\n\n   More.", "> [!note]\n>\n> Start goes on.\n>\n> More."),
        (".. note::\n   :func:`f` is slow.", "> [!note]\n>\n> `f()` is slow."),
        (".. versionadded:: 2.0\n   It is new.", "> [!note] Added in version 2.0\n>\n> It is new."),
        (".. tabs::\n\n  .. tab:: Linux\n\n    Text", "**Linux**\n\nText"),
        (".. figure:: a.png\n  :alt: Plan\n\n  Caption.", "![Plan](a.png)\n\nCaption."),
        (
            "|b|\n\n.. |b| image:: b.svg\n  :target: https://a.example",
            "[![](b.svg)](https://a.example)",
        ),
        (".. function:: f(x)\n\n  Does it.", "## `f(x)`\n\nDoes it."),
        (":py:meth:`~a.B.c` :odd:`Text <x>` :issue:`4`", "`c()` Text #4"),
        (":rfc:`822`", "[RFC 822](https://datatracker.ietf.org/doc/html/rfc822)"),
        (
            '.. csv-table::\n  :header: A, B\n  :widths: 1\n\n  1, "``a|b``"',
            "| A | B |\n| --- | --- |\n| 1 | `a\\|b` |",
        ),
    ],
)
def test_each_construct_has_its_markdown(source, markdown):
    assert rst_to_markdown(source).body == f"{markdown}\n"


def test_the_title_is_taken_out_and_links_reach_the_other_headings():
    converted = rst_to_markdown("Guide\n=====\n\nSee `Set up`_.\n\nSet up\n----\n\nText")

    assert converted.title == "Guide"
    assert converted.body == "See [Set up](#set-up).\n\n## Set up\n\nText\n"


def test_merged_cells_and_blocks_in_cells_stay_in_their_table():
    table = "+---+-----+\n| wide    |\n+---+-----+\n| a | - b |\n|   | - c |\n+---+-----+"

    html = "".join(render(rst_to_markdown(table).body, Surroundings()).html.split("\n"))

    assert '<td colspan="2"><p>wide</p></td>' in html
    assert "<td><ul><li>b</li><li>c</li></ul></td>" in html


@pytest.mark.parametrize(
    "directive",
    [
        "include:: {}",
        "literalinclude:: {}",
        "raw:: html\n   :file: {}",
        "csv-table::\n   :file: {}",
        "invented:: {}",
    ],
)
def test_no_file_is_read_and_the_directive_stays_visible(tmp_path, directive):
    (tmp_path / "private.txt").write_text("zeppelin")

    converted = rst_to_markdown(".. " + directive.format(tmp_path / "private.txt"))

    assert "zeppelin" not in converted.body
    assert "Not converted" in converted.body and "private.txt" in converted.body
    assert len(converted.unconverted) == 1


def test_a_broken_table_is_shown_as_written():
    converted = rst_to_markdown("==  ==\ntoo wide for it\n==  ==\n\nAfter.")

    assert "too wide for it" in converted.body and converted.body.endswith("After.\n")


def test_a_paragraph_with_thousands_of_markers_is_shown_as_written():
    converted = rst_to_markdown("*a " * 9_000 + "\n\n*After*")

    assert converted.unconverted == ("too much markup",)
    assert converted.body.count("*a") == 9_000 and converted.body.endswith("*After*\n")


@pytest.mark.parametrize("before", ["", "1. One\n\n"])
def test_a_number_too_long_for_a_list_is_text(before):
    digits = "4" * 5_000

    body = rst_to_markdown(f"{before}{digits}. Two").body

    assert digits in body and body.endswith(" Two\n")


@pytest.mark.parametrize("form", ["Term{}end\n  Meaning.", "`Link{}end`_"])
def test_a_paragraph_with_thousands_of_spaces_in_a_row_is_shown_as_written(form):
    converted = rst_to_markdown(form.format(" " * 45_000))

    assert converted.unconverted == ("too much markup",)
    assert "end" in converted.body


def test_substitutions_cannot_multiply():
    steps = [f".. |s{n}| replace:: " + f"|s{n + 1}| " * 10 for n in range(8)]

    with pytest.raises(InvalidInput, match="substitutions come to more"):
        rst_to_markdown("\n".join(["|s0|", "", *steps, ".. |s8| replace:: x"]))


@pytest.mark.parametrize(
    ("source", "message"),
    [("x" * 50_001, "50,000 characters"), ("- " * 400 + "x", "nested too deeply")],
    ids=["long", "deep"],
)
def test_text_past_a_limit_is_refused(source, message):
    with pytest.raises(InvalidInput, match=message):
        rst_to_markdown(source)
