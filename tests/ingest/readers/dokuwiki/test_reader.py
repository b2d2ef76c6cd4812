import bz2
import gzip
from datetime import UTC, datetime

import pytest

from ingest.documents import AttachedFile, Document, Skipped, Stamp
from ingest.readers import dokuwiki
from ingest.readers.formats import detect_format
from kb.markup.plain import plain_text
from tests.ingest.readers.files import MemoryFiles, files_at

(FORMAT,) = dokuwiki.FORMATS


def read(contents):
    return list(FORMAT.read(MemoryFiles(contents)))


def by_key(items):
    return {item.key: item for item in items if isinstance(item, Document)}


def converted(text):
    others = {
        "pages/ops/quay.txt": "====== The quay ======\n== 2. High tide ==",
        "media/m.png": b"",
    }
    return by_key(read({"pages/ops/page.txt": text, **others}))["ops:page"]


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("====== Title ======\n===== A =====\n== B ==", "## A\n\n##### B"),
        ("**a** //b// __c__ ''d'' <del>e</del>", "**a** *b* <u>c</u> `d` ~~e~~"),
        ("a\\\\ b \\\\c", "a\\\nb \\\\\\\\c"),
        ("  * a\n    - b\n    - c\n  * d", "- a\n  1. b\n  2. c\n- d"),
        ("  - run <code sh>\nls\n</code>\n  - end", "1. run\n\n   ```sh\n   ls\n   ```\n2. end"),
        ("  <code>\n  **a**\n  </code>", "```\n<code>\n**a**\n</code>\n```"),
        ("<file php a.php>\n<?php [[a]]\n</file>", "`a.php`\n\n```php\n<?php [[a]]\n```"),
        ("Use ''<code>''.\n<code>x</code>", "Use `<code>`.\n\n```\nx\n```"),
        ("> a\n>> b", "> a\n>\n> > b"),
        ("Deep((by **a** log (old)))", "Deep[^1]\n\n[^1]: by **a** log (old)"),
        ("^ A ^ B ^\n| ''%%a|b%%'' | [x] |", "| A | B |\n| --- | --- |\n| `a\\|b` | \\[x\\] |"),
        ("//see http://a.example/b//", "*see <http://a.example/b>*"),
        ("  * [[http://a.example\n|\n    b]] c", "- [b](http://a.example) c"),
        ("[[a\n\nb]]", "\\[\\[a\n\nb\\]\\]"),
        ("[[wp>Tide]]", "[Tide](https://en.wikipedia.org/wiki/Tide)"),
        ("<a@b.example>", "[a@b.example](mailto:a@b.example)"),
        ("[[quay#high_tide|x]]", "[[The quay#2. High tide|x]]"),
        ("{{ :m.png?20x20 |A map}} {{:m.png?linkonly}}", "![A map](m.png) [[m.png]]"),
        ("[[quay|{{:m.png}}]]", "[![m.png](m.png)](The%20quay)"),
        ("<WRAP center tip 60%>\nMind\n</WRAP>~~NOTOC~~", "> [!tip]\n>\n> Mind"),
        ("<note>Mind</note>", "> [!note]\n>\n> Mind"),
    ],
)
def test_markup_is_converted(markup, markdown):
    assert converted(markup).body.strip() == markdown


@pytest.mark.parametrize(
    "text", ["# a *b* `c` [d](e)", "1. <b>a</b> &amp; b", "a ** b // c", "<code> open", "- _a_"]
)
def test_text_that_looks_like_markdown_stays_text(text):
    assert plain_text(converted(text).body) == text


def test_cells_are_merged_across_and_down():
    body = converted("^ wide ^^\n| tall | a |\n| ::: | b |").body

    assert '<th colspan="2">wide' in body
    assert '<td rowspan="2">tall' in body
    assert ":::" not in body


def test_plugins_stay_as_placeholders_and_tags_are_read():
    page = converted('{{rss>http://a.example}} <php>run()</php> {{tag>on_call "b c"}} [[x>y]]')

    assert page.unconverted == ("plugin: rss", "embedded php", "interwiki: x")
    assert "run()" in page.body
    assert page.tags == ("on call", "b c")


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("On Call!", "a:b:on_call"),
        (".:on_call", "a:b:on_call"),
        ("..:top", "a:top"),
        ("..top", "a:top"),
        (":top", "top"),
        ("a:top?do=edit", "a:top"),
        ("a/top", "a:top"),
        ("~child", "a:b:page:child"),
        ("a:", "a:start"),
        ("c:", "c"),
        (":Küche", "kueche"),
        (":港", "港"),
        ("top", None),
        ("%E9%FF #2", None),
    ],
)
def test_names_resolve_from_the_pages_namespace(written, key):
    names = "a/b/on_call a/top top a/b/page/child a/start c kueche %E6%B8%AF"
    contents = {f"pages/{name}.txt": "x" for name in names.split()}
    page = by_key(read(contents | {"pages/a/b/page.txt": f"[[{written}|x]]"}))["a:b:page"]

    assert set(page.targets.values()) == {key}


def test_pages_of_one_title_and_odd_titles_keep_their_links():
    same, odd = "====== Item ======", "====== Note#2 [a|b] ======"
    contents = {"a": same, "b": same.upper(), "c": odd, "d": "[[a]] [[b]] [[c]]"}
    page = by_key(read({f"pages/{name}.txt": text for name, text in contents.items()}))["d"]

    assert set(page.targets.values()) == {"a", "b", "c"}
    assert plain_text(page.body) == "a b c"


def test_a_namespace_is_its_start_page_or_else_a_folder():
    pages = by_key(read({f"data/pages/{name}.txt": "x" for name in ("a/start", "a/b", "a/c/d")}))

    parents = {key: page.parent_key for key, page in pages.items()}
    assert parents == {
        "a:start": ":",
        "a:b": "a:start",
        "a:c:d": "a:c:",
        "a:c:": "a:start",
        ":": "",
    }
    assert (pages["a:start"].title, pages["a:c:"].fields) == ("A", {"folder": True})


@pytest.mark.parametrize("root", ["", "history/"])
def test_the_attic_and_the_change_log_are_the_history(root):
    log = (
        "100\t192.0.2.1\tC\ta\t\tcreated\t\r\n200\tip\tD\ta\tbo\t\nbad\n400\tip\tE\ta\tada\tTidy\t"
    )
    page, damaged = read(
        {
            "pages/a.txt": "now\r\n".encode("utf-16"),
            f"{root}attic/a.100.txt.gz": gzip.compress(b"**first**"),
            f"{root}attic/a.200.txt.gz": gzip.compress(b"**first**"),
            f"{root}attic/a.250.txt.gz": b"\x1f\x8bbroken",
            f"{root}attic/a.300.txt.bz2": bz2.compress(b"second"),
            f"{root}attic/a.400.txt": "now",
            f"{root}meta/a.changes": log,
        }
    )

    history = [(old.body, old.stamp.author, old.stamp.date.timestamp()) for old in page.history]
    assert history == [("**first**\n", "192.0.2.1", 100), ("second\n", "", 300)]
    assert page.stamp == Stamp(author="ada", date=datetime.fromtimestamp(400, UTC), summary="Tidy")
    assert "damaged" in damaged.reason


def test_a_deleted_page_stays_deleted_and_a_bad_page_costs_only_itself():
    items = read({"pages/a.txt": b"\x89PNG", "pages/b.txt": "x", "attic/gone.1.txt": "old"})

    assert [page.title for page in by_key(items).values() if page.kind == "note"] == ["B"]
    skipped = {item.path: item.reason for item in items if isinstance(item, Skipped)}
    assert "binary" in skipped["pages/a.txt"]
    assert "Deleted" in skipped["attic/gone.1.txt"]


def test_access_rules_restrict_pages_and_media_and_nothing_names_them():
    items = read(
        {
            "conf/acl.auth.php": "# <?php exit()?>\n* @ALL 0\n* @user 8\npay:* @ALL 0\n"
            "pay:* @hr 8\npay:faq @user 1",
            "conf/users.auth.php": "ada:$2y$10$hash:Ada",
            "data/pages/start.txt": "[[pay:list]]",
            "data/pages/pay/list.txt": "====== Layoffs ======",
            "data/pages/pay/faq.txt": "Open",
            "data/media/pay/sheet.pdf": b"",
            "data/attic/pay/layoffs.1.txt": "old",
        }
    )

    assert [key for key, page in by_key(items).items() if page.is_restricted] == ["pay:list"]
    assert [item.owner_key for item in items if isinstance(item, AttachedFile)] == ["pay:list"]
    texts = [item for item in items if not isinstance(item, AttachedFile)]
    in_the_open = [item for item in texts if not getattr(item, "is_restricted", False)]
    assert "layoffs" not in repr(in_the_open).lower()
    assert "$2y$" not in repr(texts)


@pytest.mark.parametrize(
    ("contents", "is_dokuwiki"),
    [
        ({"wiki/data/pages/a.txt": "== A ==", "wiki/lib/plugins/x/README.md": "A"}, True),
        ({"a.txt": "====== A ======\n", "b/c.txt": "plain"}, True),
        ({"a.txt": "Title\n======\n\n======\n"}, False),
        ({"pages/robots.txt": "User-agent: *"}, False),
        ({"pages/a.txt": "== A ==", "a.md": "A", "b.md": "B"}, False),
    ],
)
def test_it_is_detected_by_folders_and_markup(contents, is_dokuwiki):
    assert FORMAT.detect(MemoryFiles(contents)) == is_dokuwiki


def test_a_real_wiki(corpora):
    files = files_at(corpora / "imports/dokuwiki/merb")
    items = list(detect_format(files).read(files))

    assert sum(page.kind == "note" for page in by_key(items).values()) == 116
    assert sum(isinstance(item, AttachedFile) for item in items) == 10


def test_history_that_is_still_packed_is_reported():
    items = read({"pages/a.txt": "x", "media/b.zip": b"", "history.zip": b""})

    assert [item.path for item in items if isinstance(item, Skipped)] == ["history.zip"]
