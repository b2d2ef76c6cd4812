import io
import zipfile

import pytest

from ingest.documents import Document
from ingest.jobs import import_now
from ingest.origins import open_origin
from ingest.readers import spreadsheets
from tests.ingest.readers.files import documents_in, read_as, skipped_in
from tests.ingest.readers.html.rendering import code_blocks, shown, texts

A, B, C, D, E = (letter * 32 for letter in "abcde")
WRAPPER = "Export-00000000-0000-4000-8000-000000000000"


def markdown_body(text):
    return documents_in(read_as("notion-markdown", {f"P {A}.md": f"# P\n\n{text}"}))["P"].body


def by_key(name, files):
    return {item.key: item for item in read_as(name, files) if isinstance(item, Document)}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def html_page(body, header="", title="P"):
    return (
        f"<html><head><title>{title}</title><style>p {{}}</style></head><body><article><header>"
        f'<h1 class="page-title">{title}</h1>{header}</header><div class="page-body">{body}</div>'
    )


@pytest.mark.parametrize("folder", [f"Item {A}", "Item aaaa-aaaa", "Item"])
def test_ids_are_keys_and_titles_come_from_the_content(folder):
    long_title = "Long " * 60 + "#2"
    pages = by_key(
        "notion-markdown",
        {
            f"Item {A}.md": "# Item",
            f"{folder}/ITEM {B}.md": "# ITEM",
            f"{folder}/ITEM {C}.md": "# ITEM",
            f"{folder}/Long Long {D}.md": f"# {long_title}\n\nText.",
        },
    )

    assert {key: (page.title, page.parent_key) for key, page in pages.items()} == {
        A: ("Item", ""),
        B: ("ITEM", A),
        C: ("ITEM", A),
        D: (long_title, A),
    }


def test_pages_are_in_the_order_of_their_parents_links():
    files = {f"P {A}.md": f"# P\n\n[Z](P/Z%20{C}.md)\n\n[Y](P/Y%20{B}.md)"}
    pages = by_key("notion-markdown", files | {f"P/Y {B}.md": "# Y", f"P/Z {C}.md": "# Z"})

    assert pages[C].position < pages[B].position


def test_all_parts_are_imported_and_links_cross_them(admin, space, tmp_path):
    links = (
        f"[1](P/Plan%20(old%20{B}.md) [2](https://www.notion.so/team/Plan-{B}?pvs=21) "
        f"![3](P/%25D0%25BA%20(1).png) [4](Gone%20{C}.csv) [5](bad%E9.png)"
    )
    first = {f"{WRAPPER}/P {A}.md": f"# P\n\n{links}"}
    second = {
        f"{WRAPPER}/P/Plan (old {B}.md": "# Plan",
        f"{WRAPPER}/P/%D0%BA (1).png": b"\x89PNG\0",
    }
    parts = {f"{WRAPPER}-Part-1.zip": zipped(first), f"{WRAPPER}-Part-2.zip": zipped(second)}
    (tmp_path / "export.zip").write_bytes(zipped(parts))

    reports = []
    for _ in range(2):
        with open_origin(str(tmp_path / "export.zip")) as origin:
            reports.append(import_now(actor=admin, space=space, origin=origin).report)

    assert reports[0]["links"] == {"resolved": 3, "broken_in_source": 2, "lost": 0}
    assert (reports[0]["created"], reports[1]["unchanged"]) == (2, 2)


DATABASE = {
    f"Tasks {A}.csv": "\ufeffName\nShip\n",
    f"Tasks {A}_all.csv": (
        "\ufeffTags,Name,Needs\n"
        f'"ops, web",Ship,Ship (Tasks/Ship%20{B}.md)\nold,Ship,\n,No page,"a|b\nc"\n'
    ),
    f"Tasks/Ship {B}.md": "# Ship\n\nTags: old",
    f"Tasks/Ship {C}.md": f"# Ship\n\nTags: ops, web\nNeeds: Ship (Ship%20{B}.md)\n\n"
    "Note: by hand.",
    f"Tasks/No row {D}.md": "# No row\n\nTags: new",
}


def test_a_database_is_a_table_over_its_row_pages():
    items = read_as("notion-markdown", DATABASE)

    table = documents_in(items)["Tasks"]
    assert table.body == (
        "| Name | Tags | Needs |\n| --- | --- | --- |\n"
        f"| [Ship](Ship%20{C}.md) | ops, web | [Ship](Tasks/Ship%20{B}.md) |\n"
        f"| [Ship](Ship%20{B}.md) | old |  |\n"
        "| No page |  | a\\|b<br>c |\n"
        f"| [No row](No%20row%20{D}.md) | new |  |\n"
    )
    assert set(table.targets.values()) == {B, C, D}
    assert list(skipped_in(items)) == [f"Tasks {A}.csv"]


def test_a_row_page_keeps_its_properties_and_its_body():
    row = by_key("notion-markdown", DATABASE)[C]

    assert (row.parent_key, row.tags, row.description) == (A, ("ops", "web"), "Note: by hand.")
    assert texts(row.body, "td, p") == ["Tags", "ops, web", "Needs", "Ship", "Note: by hand."]


def test_a_long_database_is_split(monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROWS_PER_PAGE", 3)

    pages = by_key("notion-markdown", DATABASE)

    assert pages[A].body == "- [Rows 1 to 3](rows-1)\n- [Rows 4 to 4](rows-2)\n"
    assert texts(pages[pages[A].targets["rows-2"]].body, "td") == ["No row", "new", ""]


def test_an_unreadable_file_costs_no_other_page():
    files = DATABASE | {f"Tasks {A}_all.csv": "", f"Bad {E}.md": b"\x89PNG\0\0"}

    items = read_as("notion-markdown", files)

    assert set(documents_in(items)) == {"Tasks", "Ship", "No row"}
    assert {f"Bad {E}.md", f"Tasks {A}_all.csv"} < set(skipped_in(items))


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("<aside>\n💡\n\na **b**\n\n</aside>", "> [!note] 💡\n>\n> a **b**"),
        ('<aside>\n<img src="i.svg" width="40px" /> a\n\n</aside>', "> [!note]\n>\n> a"),
        (
            "- a\n    \n    <aside>\n    b\n    \n    </aside>",
            "- a\n\n    > [!note]\n    >\n    > b",
        ),
        ("a\n\n    under a\n\n    - b\n        - c", "a\n\nunder a\n\n- b\n    - c"),
        ("a\nb [[c]] `[[d]]`", "a  \nb \\[[c]] `[[d]]`"),
        ("$$\nx^2\n$$", "```latex\nx^2\n```"),
        ("| a | b |\n| --- | --- |\n| c\nd | e |", "| a | b |\n| --- | --- |\n| c<br>d | e |"),
    ],
)
def test_markdown_changes_only_where_it_would_be_misread(text, markdown):
    assert markdown_body(text) == f"{markdown}\n"


def test_code_is_left_alone():
    code = "<aside>\n    [a](b c)\n\n$$"
    inside = "".join(f"    {line}\n" for line in ["```html", *code.split("\n"), "```"])

    assert code_blocks(markdown_body(f"- Toggle\n\n{inside}")) == [code]


WRAP = '<div style="display:contents" dir="auto">{}</div>'.format


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            "".join(WRAP(f'<ol class="numbered-list" start="{n}"><li>a</li></ol>') for n in "12"),
            "1. a\n2. a",
        ),
        (
            '<ul class="to-do-list"><li><div class="checkbox checkbox-on">'
            "</div> <span>a</span></li></ul>",
            "- [x] a",
        ),
        (
            '<ul class="toggle"><li><details><summary>T</summary><p>a</p></details></li></ul>',
            "<details>\n<summary>T</summary>\n\na\n\n</details>",
        ),
        ('<details><summary style="font-size:1.5em">T</summary>a</details>', "## T\n\na"),
        (
            '<figure class="callout"><div><span class="icon">💡</span></div>'
            "<div>a<p>b</p></div></figure>",
            "> [!note] 💡\n>\n> a\n>\n> b",
        ),
        (
            f"<table><thead>{WRAP('<tr><th>a</th></tr>')}</thead>"
            f"<tbody>{WRAP('<tr><td>b</td></tr>')}</tbody></table>",
            "| a |\n| --- |\n| b |",
        ),
        (
            '<math><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></math>'
            '<span class="katex-html">x2</span> <mark class="highlight-red">a</mark>',
            "`x^2` a",
        ),
    ],
)
def test_html_blocks_convert(markup, markdown):
    assert by_key("notion-html", {f"P {A}.html": html_page(markup)})[A].body == f"{markdown}\n"


def test_an_html_database_is_one_page_over_rows_with_properties():
    values = '<span class="selected-value">ops</span><span class="selected-value">web</span>'
    row = f'<tr class="property-row"><th>Tags</th><td>{values}</td></tr>'
    properties = f'<table class="properties">{row}</table>'
    files = {
        "index.html": "<ul></ul>",
        f"Tasks {A}.html": html_page(
            '<table class="collection-content"><tr><td>Ship</table>', title="Tasks"
        ),
        f"Tasks {A}.csv": 'Name,Tags\nShip,"ops, web"\n',
        f"Tasks/Ship {B}.html": html_page("<p>Soon.</p>", properties, "Ship"),
    }

    pages = by_key("notion-html", files)

    assert len(shown(pages[A].body).select("table")) == 1
    assert (list(pages[A].targets.values()), pages[B].tags) == ([B], ("ops", "web"))
    assert texts(pages[B].body, "td, p") == ["Tags", "ops, web", "Soon."]


@pytest.mark.parametrize(("name", "count"), [("notion-markdown", 278 + 1), ("notion-html", 4)])
def test_the_real_exports_give_their_counts(corpora, name, count):
    with open_origin(str(next((corpora / "imports" / name).glob("*.zip")))) as origin:
        files = {path: origin.read(path) for path in origin.paths}

    assert len(by_key(name, files)) == count
