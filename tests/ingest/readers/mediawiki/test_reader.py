import base64
import bz2
import gzip
import lzma
from datetime import UTC, datetime

import pytest

from ingest.documents import AttachedFile, Document, Skipped, Stamp
from ingest.readers import mediawiki
from ingest.readers.formats import detect_format
from ingest.readers.mediawiki import dump as streaming
from ingest.readers.wikimarkup import revisions
from tests.ingest.readers.files import MemoryFiles, documents_in, files_at
from tests.ingest.readers.mediawiki.dumps import dump, dump_of, page, read, revision

SMALL = dump_of({"Café": "Crème\nand [[tea]]\n\n code", "Tea": "Hot"})


def reasons(items):
    return {item.path: item.reason for item in items if isinstance(item, Skipped)}


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(SMALL.encode()),
        bz2.compress(SMALL[:99].encode()) + bz2.compress(SMALL[99:].encode()),
        lzma.compress(SMALL.encode()),
        SMALL.encode("utf-16"),
        SMALL.encode("utf-16-be"),
        SMALL.encode("utf-8-sig"),
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("Hot", "<![CDATA[Hot]]>").replace("Crème", "Cr\x0bème"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- a -->\n{SMALL}'.encode("latin-1"),
        f'<?xml version="1.0" encoding="UTF-16"?>{SMALL}',
    ],
    ids=range(10),
)
def test_a_dump_reads_the_same_however_it_is_saved(content):
    assert read(content) == read(SMALL)


def test_a_dump_reads_the_same_wherever_its_chunks_end(monkeypatch):
    content = SMALL.replace("Hot", "<![CDATA[Hot </page> </revision>]]>")
    whole = read(content)

    assert "</page>" in documents_in(whole)["Tea"].original
    for size in range(90, 130):
        monkeypatch.setattr(streaming, "_CHUNK", size)
        assert read(content) == whole


def test_the_first_page_comes_before_the_rest_is_read():
    class Watched(MemoryFiles):
        def open(self, path):
            self.stream = super().open(path)
            return self.stream

    files = Watched({"wiki.xml": dump_of({f"P{n}": "x" * 10_000 for n in range(100)})})
    pages = streaming.read_pages(files, "wiki.xml")

    assert next(pages).title == "P0"
    assert files.stream.tell() < 100_000


def test_history_has_authors_and_dates_in_order():
    revisions = [
        revision("new", "2021-03-04T05:06:07Z", more="<comment>Tidy</comment>"),
        revision("''old''", "2019-01-01T00:00:00Z", by="<ip>192.0.2.1</ip>"),
        '<revision><text deleted="deleted"/></revision>',
    ]
    note, hidden = read(dump(page("Log", *revisions, id=7)))

    assert (note.key, note.body, note.original) == ("page/7", "new\n", "new")
    assert note.stamp == Stamp(
        author="Ada", date=datetime(2021, 3, 4, 5, 6, 7, tzinfo=UTC), summary="Tidy"
    )
    assert [(old.body, old.stamp.author) for old in note.history] == [("*old*\n", "192.0.2.1")]
    assert "hides" in hidden.reason


def test_history_past_the_limit_loses_its_oldest_revisions_and_says_so(monkeypatch):
    monkeypatch.setattr(revisions, "MAX_REVISIONS", 2)
    note, dropped = read(dump(page("Log", "a", "b", "c")))

    assert [old.body for old in note.history] == ["b\n"]
    assert "oldest revisions (1)" in dropped.reason


def test_redirects_become_aliases_through_any_number_of_steps():
    texts = {"A": "#redirect [[b]]", "B": "#REDIRECT: [[C#Part]]", "C": "x", "D": "[[a]]"}
    items = read(dump_of(texts))
    pages = documents_in(items)

    assert pages["C"].aliases == ("A", "B")
    assert (pages["D"].body, pages["D"].targets) == ("[[A#Part|a]]\n", {"A": pages["C"].key})
    assert set(reasons(items)) == {"A.wiki", "B.wiki"}


def test_a_redirect_that_leads_nowhere_stays_a_page():
    pages = documents_in(read(dump_of({"A": "#REDIRECT [[Gone]]", "B": "#REDIRECT [[B]]"})))

    assert pages["A"].body == "Redirects to [[Gone]].\n"
    assert set(pages) == {"A", "B"}


def test_titles_that_differ_by_case_are_different_pages():
    pages = documents_in(read(dump_of({"ITEM": "a", "Item": "b", "C": "[[ITEM]] [[item]]"})))

    assert pages["C"].body == "[[ITEM]] [item](Item)\n"
    assert pages["C"].targets["ITEM"] == pages["ITEM"].key
    assert pages["C"].targets["Item"] == pages["Item"].key


def test_a_wiki_may_keep_the_case_of_first_letters():
    site = "<siteinfo><case>case-sensitive</case></siteinfo>"
    pages = documents_in(read(dump(page("tea", "[[Tea]]"), page("Tea", "x"), site=site)))

    assert pages["tea"].targets == {"Tea": pages["Tea"].key}


def test_namespaces_and_redirects_are_read_in_the_wikis_language():
    site = (
        '<siteinfo><namespaces><namespace key="10">Vorlage</namespace>'
        '<namespace key="14">Kategorie</namespace></namespaces></siteinfo>'
    )
    content = dump(
        page("Hafen", "{{Gruß}} [[Kategorie:Orte]][[Category:Meer]]"),
        page("Vorlage:Gruß", "Moin"),
        page("Kategorie:Orte", "Alle Orte"),
        page("Port", "<redirect/>", "#WEITERLEITUNG [[Hafen]]"),
        site=site,
    )
    pages = documents_in(read(content))

    assert (pages["Hafen"].body, pages["Hafen"].tags) == ("Moin\n", ("Orte", "Meer"))
    assert pages["Hafen"].aliases == ("Port",)
    assert pages["Kategorie:Orte"].body == "Alle Orte\n\n## Pages in this category\n\n- [[Hafen]]\n"


def test_subpages_and_talk_pages_go_under_their_page():
    texts = {"A": "[[/B/]]", "A/B": "[[../]] [[../C/D]]", "A/C/D": "", "Talk:A": "", "Help:X": ""}
    pages = documents_in(read(dump_of(texts)))

    assert {pages[title].parent_key for title in ("A/B", "A/C/D", "Talk:A")} == {pages["A"].key}
    assert (pages["Help:X"].parent_key, pages["Help:X"].path) == (None, "Help/X.wiki")
    assert pages["A"].body == "[[A/B|B]]\n"
    assert set(pages["A/B"].targets.values()) == {pages["A"].key, pages["A/C/D"].key}


def test_odd_titles_and_bad_escapes_cost_nothing():
    long = "L" + "o" * 300
    pages = documents_in(read(dump_of({long: "kept", "B": f"[[{long}]] [[%E9%FF]] [[50%]]"})))

    assert pages[long].body == "kept\n"
    assert list(pages["B"].targets.values()) == [pages[long].key, None, None]


def test_files_come_from_the_dump_or_from_beside_it():
    upload = f"<upload><contents>{base64.b64encode(b'PNG').decode()}</contents></upload>"
    content = dump(
        page("A", "[[File:in.png]] [[Media:Tide table.pdf]] [[File:Gone.png]]"),
        page("File:In.png", "A picture", upload),
    )
    beside = {"images/a/ab/Tide_table.pdf": b"PDF", "images/thumb/x.png": b"", "backup.sql": "x"}
    items = read(content, beside)

    stored = {item.path: item.load() for item in items if isinstance(item, AttachedFile)}
    assert stored == {"images/In.png": b"PNG", "images/a/ab/Tide_table.pdf": b"PDF"}
    assert set(documents_in(items)["A"].targets.values()) == {*stored, None}


def test_scripts_are_skipped_and_data_is_shown_as_code():
    content = dump(
        page("MediaWiki:Common.js", "alert(1)"),
        page("Module:A", revision("return 1", more="<model>Scribunto</model>")),
        page("Data", revision('{"a": "[[b]]"}', more="<model>json</model>")),
    )
    *scripts, data = read(content)

    assert ["script" in skipped.reason for skipped in scripts] == [True, True]
    assert data.body == '```json\n{"a": "[[b]]"}\n```\n'


def test_a_damaged_page_does_not_stop_the_later_ones():
    items = read(dump_of({"A": "BAD", "B": "fine"}).replace("BAD", "a < b & c"))

    assert "not well-formed" in reasons(items)["A.wiki"]
    assert list(documents_in(items)) == ["B"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_dump_that_ends_early_gives_its_pages_and_says_so(pack):
    texts = {f"P{n}": " ".join(map(str, range(n, n + 5_000))) for n in range(5)}
    items = read(pack(dump_of(texts).encode())[:-200])

    assert "P0" in documents_in(items)
    assert "ends early" in reasons(items)["wiki.xml"]


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hunter2")
    declared = f'<!DOCTYPE mediawiki [<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b "x">]>'
    content = dump_of({"A": "ONE", "B": "TWO", "C": "ok"})
    items = read(declared + content.replace("ONE", "&a;").replace("TWO", "&b;"))

    assert list(documents_in(items)) == ["C"]
    assert set(reasons(items)) == {"A.wiki", "B.wiki"}


def test_a_revision_past_the_limit_stops_the_reading(monkeypatch):
    monkeypatch.setattr(streaming, "MAX_PIECE_CHARACTERS", 1_000)

    assert "more than 1,000" in reasons(read(dump_of({"A": "x" * 200_000})))["wiki.xml"]


def test_the_parts_of_one_wiki_are_joined_and_the_newer_copy_wins():
    older = dump(page("A", revision("old", "2001-01-01T00:00:00Z"), id=1), page("B", "b", id=2))
    items = read(dump(page("A", "[[B]]", id=1)), {"z.xml.gz": gzip.compress(older.encode())})

    assert documents_in(items)["A"].targets == {"B": "page/2"}
    assert "newer" in reasons(items)["A.wiki"]


@pytest.mark.parametrize(
    "contents",
    [{"a.xml": "<feed/>"}, {"tests/data/a.xml": SMALL, "a.py": ""}, {"a.xml": SMALL, "a.md": "A"}],
)
def test_other_sources_are_not_taken_for_dumps(contents):
    assert not mediawiki.FORMATS[0].detect(MemoryFiles(contents))


@pytest.mark.parametrize(
    ("name", "versions"), [("article-pear-0.10.xml", 1), ("article-pyrus-utf16.xml", 6)]
)
def test_real_exports(corpora, name, versions):
    files = files_at(corpora / "imports/mediawiki" / name)
    (article,) = detect_format(files).read(files)

    assert isinstance(article, Document)
    assert len(article.history) + 1 == versions


def test_a_semantic_annotation_links_to_its_value():
    site = '<siteinfo><namespaces><namespace key="102">Property</namespace></namespaces></siteinfo>'
    pages = documents_in(read(dump(page("A", "By [[Owner::Ada]]"), page("Ada", "x"), site=site)))

    assert (pages["A"].body, pages["A"].targets) == ("By [[Ada]]\n", {"Ada": pages["Ada"].key})
