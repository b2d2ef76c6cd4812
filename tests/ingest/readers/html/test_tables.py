import pytest

from ingest.readers.html.tables import Cell, table_markdown


@pytest.mark.parametrize(
    ("widths", "opening"),
    [([1000, 1, 1], "|"), ([1001, 1], "<table>"), ([300, *[1] * 300], "<table>")],
    ids=["ragged", "wide", "nearly all padding"],
)
def test_a_table_that_padding_would_swell_is_written_as_html(widths, opening):
    markdown = table_markdown([[Cell(line="x", blocks="x")] * width for width in widths])

    assert markdown.startswith(opening)
    assert markdown.count("x") == sum(widths)
