from datetime import UTC, datetime

import pytest

from ingest.documents import FileVersion, Skipped, Stamp
from ingest.readers import gollum
from ingest.readers.formats import detect_format
from kb.markup.plain import plain_text
from tests.ingest.readers.files import MemoryFiles, documents_in, files_at

(FORMAT,) = gollum.FORMATS
OTHERS = {"ops/Tide-Table.md": "## High (spring) tide", "Quay.md": "A quay.", "img/map.png": b""}


def read(contents, **more):
    return list(FORMAT.read(MemoryFiles(contents, **more)))


def converted(text, suffix="md"):
    return documents_in(read({f"Home.{suffix}": text, **OTHERS}, name="port.wiki"))["Home"]


@pytest.mark.parametrize(
    ("written", "markdown"),
    [
        ("[[tides | tide table]]", "[[Tide Table|tides]]"),
        ("[[Tide-Table|tides]]", "[[Tide Table|tides]]"),
        ("[[Quay|Tide Table]]", "[[Tide Table|Quay]]"),
        ("[[label|Missing]]", "[[Missing|label]]"),
        ("[[x|Tide Table#wiki-high-spring-tide]]", "[[Tide Table#High (spring) tide|x]]"),
        ("[[Site|https://a.example/x]]", "[Site](https://a.example/x)"),
        ("[[/img/map.png|alt=A map, width=20px]]", "![A map](img%2Fmap.png)"),
        ("[x](https://github.com/team/port/wiki/Quay)", "[x](Quay.md)"),
        ("See https://github.com/team/port/wiki/Quay.", "See [[Quay]]."),
        ("![m](https://raw.githubusercontent.com/wiki/team/port/img/map.png)", "![m](img/map.png)"),
        ("| a |\n|--|\n| [[q|Quay]] `a\\|b` |", "| a |\n|--|\n| [[Quay\\|q]] `a\\|b` |"),
        ("<div>[[q|Quay]]</div>", '<div><a href="Quay">q</a></div>'),
        ("[[_TOC_]]'[[Quay]]", "\\[\\[Quay\\]\\]"),
        ("##Old heading", "## Old heading"),
    ],
)
def test_links_are_rewritten(written, markdown):
    assert converted(written).body == markdown


@pytest.mark.parametrize(
    "text",
    [
        "`[[a|Quay]]`\n\n```sh\nif [[ -f a ]]; then\n##x\n```\n",
        "[[1]](https://a.example) *kept*  as   is",
        "[x](https://github.com/other/project/wiki/Quay)",
        "[x](https://github.com/team/port/wiki/Missing)",
    ],
)
def test_code_and_other_markdown_are_left_alone(text):
    assert converted(text).body == text


def test_markdown_links_resolve_without_a_suffix_or_a_folder():
    page = converted("[a](tide-table) [b](../wiki/Quay#x) ![c](wiki/img/map.png) [d](%E9%FF)")

    assert list(page.targets.values()).count(None) == 1
    assert set(page.targets.values()) == {*OTHERS, None}


def test_names_that_differ_by_case_or_hold_a_hash_are_told_apart():
    contents = {"ITEM.md": "", "Item.md": "", "My-note-#2.md": "", "L" * 300 + ".md": "kept"}
    pages = documents_in(read(contents | {"Home.md": "[[ITEM]] [[Item]] [[My note #2]]"}))

    assert set(pages["Home"].targets.values()) == {"ITEM.md", "Item.md", "My-note-#2.md"}
    assert pages["L" * 300].body == "kept"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("mediawiki", "== A ==\n* '''b''' [[Quay|q]]\n<pre>\n[[x]] *y*\n</pre>"),
        ("textile", "h2. A\n\n* *b* [[q|Quay]]\n\n```\n[[x]] *y*\n```"),
        ("creole", "== A ==\n* **b** [[Quay|q]]\n\n{{{\n[[x]] *y*\n}}}"),
        ("asciidoc", "== A\n\n* *b* [[q|Quay]]\n\n[#id]\n[source]\n----\n[[x]] *y*\n----"),
    ],
)
def test_other_markups_are_converted(suffix, text):
    page = converted(text, suffix)

    assert page.body == "## A\n\n- **b** [[Quay|q]]\n\n```\n[[x]] *y*\n```\n"
    assert (page.targets, page.original) == ({"Quay": "Quay.md"}, text)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("textile", "|_. A |_. B |\n| [[q|Quay]] | c |"),
        ("creole", "|=A|=B|\n|[[Quay|q]]|c|"),
        ("adoc", '[cols="1,1"]\n|===\n|A |B\n\n|[[q|Quay]]\n|c\n|==='),
        ("rst", "========== =\nA          B\n========== =\n[[q|Quay]] c\n========== =\n"),
    ],
)
def test_tables_keep_the_links_in_their_cells(suffix, text):
    assert converted(text, suffix).body == "| A | B |\n| --- | --- |\n| [[Quay\\|q]] | c |\n"


def test_org_has_links_of_its_own():
    text = (
        "** A\n- [X] /b/ =c/d/= [[file:Quay][q]]\n\n#+BEGIN_SRC sh\nls\n#+END_SRC\n| x |y|\n|-+-|"
    )
    page = converted(text, "org")

    assert page.body.split("\n\n") == [
        *("## A", "- [x] *b* `c/d/` [q](Quay)", "```sh\nls\n```"),
        "| x | y |\n| --- | --- |\n",
    ]
    assert page.targets == {"Quay": "Quay.md"}


def test_asciidoc_keeps_admonitions_and_shows_what_it_cannot_include():
    page = converted("NOTE: Mind https://a.example[the _gap_].\n\ninclude::x.adoc[]", "adoc")

    assert page.body.startswith("> [!note]\n>\n> Mind [the *gap*](https://a.example).")
    assert page.unconverted == ("include",)


@pytest.mark.parametrize("suffix", ["creole", "adoc", "org", "mediawiki"])
def test_text_that_looks_like_markdown_stays_text(suffix):
    text = "> a_b_c [d](e) <your-token> 2 * 3"

    assert plain_text(converted(text, suffix).body) == text


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("pod", "=head1 A"),
        ("textile", "[" * 5_000),
        ("textile", "_a" + ".," * 600),
        ("textile", "- a :=" + " " * 2_000 + "b"),
        *(("textile", f"{sign}a " * 1_001 + "b") for sign in "%+^~?"),
    ],
    ids=lambda value: value[:8],
)
def test_a_page_that_cannot_be_converted_is_kept_whole(suffix, text):
    page = converted(text, suffix)

    assert f"> {text}\n" in page.body
    assert len(page.unconverted) == 1


def test_a_textile_item_may_have_a_very_long_line():
    words = "word " * 40_000

    page = converted(f"# one\ntwo\n# {words}end", "textile")

    assert page.body.split()[:3] == ["1.", "one\\", "two"]
    assert f"2. {words}end" in page.body


def test_a_long_textile_table_is_converted_only_if_it_closes():
    rows = "| a | b |\n" * 400

    assert not converted(rows, "textile").unconverted
    assert converted(rows + "|!", "textile").unconverted


def test_the_file_name_is_the_title_unless_frontmatter_gives_one():
    contents = {
        "On‐call-Rota.md": "# Intro\nA",
        "B.md": "# B\nx",
        "c.md": "---\ntitle: See\n---\nx",
    }
    bodies = {title: page.body for title, page in documents_in(read(contents)).items()}

    assert bodies == {"On-call Rota": "# Intro\nA", "B": "x", "See": "x"}


def test_the_sidebar_gives_the_order_and_stays_a_page():
    contents = dict.fromkeys(["A.md", "B.md", "C.md", "Home.md", "_Footer.md"], "x")
    pages = documents_in(read(contents | {"_Sidebar.md": "* [[C]]\n* [[B]]"}))

    assert list(pages) == ["Home", "C", "B", "A", "Footer", "Sidebar"]


def test_a_renamed_page_keeps_its_old_name():
    contents = {".redirects.gollum": "Old-Name.md: New.md", "New.md": "", "A.md": "[[Old Name]]"}
    pages = documents_in(read(contents))

    assert pages["New"].aliases == ("Old Name",)
    assert pages["A"].targets == {"New": "New.md"}


def test_commits_are_the_history_whatever_their_dates():
    stamps = [Stamp(author=f"A{n}", date=datetime(2020 - n, 1, 1, tzinfo=UTC)) for n in range(3)]
    texts = [b"[[a|Home]]", b"\x89PNG", b"now\r\n"]
    history = {"Home.md": list(map(FileVersion, texts, stamps))}
    page, binary = read({"Home.md": "now\n"}, histories=history)

    assert [(old.body, old.stamp) for old in page.history] == [("[[Home|a]]", stamps[0])]
    assert page.stamp == stamps[2]
    assert "binary" in binary.reason


def test_a_bad_page_costs_only_itself():
    bad, home = read({"A.md": b"\x89PNG", "Home.md": "x"})

    assert (type(bad), home.title) == (Skipped, "Home")


@pytest.mark.parametrize(
    ("contents", "is_wiki"),
    [
        ({"Home.md": "[a](Tide-Table)", "Tide-Table.md": ""}, True),
        ({"A.md": "", "_Sidebar.md": ""}, True),
        ({"Home.textile": "h1. A"}, True),
        ({"Home.md": "[a](b.md)", "b.md": ""}, False),
        ({"index.html": "", "_sidebar.md": "", "Home.md": "[a](b)"}, False),
    ],
)
def test_it_is_detected_by_its_special_pages_and_links(contents, is_wiki):
    assert FORMAT.detect(MemoryFiles(contents)) == is_wiki


def test_a_real_wiki(corpora):
    files = files_at(corpora / "imports/gollum/eop")

    assert detect_format(files) is FORMAT
    assert len(documents_in(FORMAT.read(files))) == 48
