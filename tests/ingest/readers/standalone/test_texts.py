import pytest

from ingest.readers import spreadsheets
from kb.markup.parser import parse
from tests.ingest.readers.files import documents_in, read_as, skipped_in
from tests.ingest.readers.html.rendering import code_blocks, shown, texts

TABLE = "| Name | Cost |\n| --- | --- |\n| Zoë, Jr | 1,5 |\n| 007 |  |\n"


@pytest.mark.parametrize(
    "content",
    [
        'Name,Cost\n"Zoë, Jr","1,5"\n007,\n',
        "Name;Cost\r\nZoë, Jr;1,5\r\n007\r\n".encode("cp1252"),
        "Name\tCost\n\nZoë, Jr\t1,5\n\t\n007\t".encode("utf-16"),
        "\ufeffsep=;\n;Name;Cost;\n;Zoë, Jr;1,5;\n;007;;\n",
        'Name, Cost\r"Zoë, Jr", "1,5"\r007, \r',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read_as("csv", {"Costs.CSV": content})[0].body == TABLE


def test_a_title_stays_above_its_table():
    (page,) = read_as("csv", {"a.csv": 'Costs,\n\nName,Cost\n"Zoë, Jr","1,5"\n007,\n'})

    assert page.body == f"Costs\n\n{TABLE}"


def test_one_column_is_not_split_at_a_stray_sign():
    (page,) = read_as("csv", {"a.csv": "Command\nls\na | b\ncd\n"})

    assert texts(page.body, "th, td") == ["Command", "ls", "a | b", "cd"]


def test_cells_stay_text():
    cells = ["[[a]] | *b*", "<img src=x>", "[x] `c`", "=1+1", "d\\"]

    (page,) = read_as("csv", {"a.csv": f"1,2,3,4,5\n{','.join(cells)}\n"})

    assert texts(page.body, "td") == cells


def test_a_long_table_is_split_into_pages_that_still_render():
    rows = [",".join([str(number)] * 10) for number in range(1502)]

    pages = documents_in(read_as("csv", {"a.csv": "\n".join(rows)}))

    assert list(pages) == ["a: rows 1 to 1,500", "a: rows 1,501 to 1,501", "a"]
    assert not parse(pages["a: rows 1 to 1,500"].body).is_plain


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("\n,\n", "empty"),
        ('a,b\n1,"2\n3,4\n', 'line 2 opens with "'),
        ("a," * (spreadsheets.MAX_COLUMNS + 1), "1,000 columns"),
    ],
)
def test_a_table_that_cannot_be_shown_says_why(content, reason):
    assert reason in skipped_in(read_as("csv", {"a.csv": content}))["a.csv"]


def test_text_shows_as_it_was_written():
    text = "# Not a heading\r\n1. *one* <b>\r\n\r\nhost    port\r\n  db    5432\r\n"

    (page,) = read_as("text", {"Notes.txt": text})

    assert page.title == "Notes"
    assert shown(page.body).p.get_text() == "# Not a heading\n1. *one* <b>"
    assert code_blocks(page.body) == ["host    port\n  db    5432"]
