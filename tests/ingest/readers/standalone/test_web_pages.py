import pytest

from ingest.documents import AttachedFile
from ingest.readers.formats import detect_format
from tests.ingest.readers.files import MemoryFiles, documents_in, read_as, skipped_in

ARTICLE = "<h1>Pools<a class='headerlink' href='#p'>¶</a></h1><p>Size them by the load on them.</p>"


@pytest.mark.parametrize(
    "body",
    [
        f"<header>Site</header><main>{ARTICLE}<nav>Next</nav></main><footer>Legal</footer>",
        f"<header>Site</header><article>{ARTICLE}</article><aside>Ads</aside>",
        f"<nav>Menu</nav>{ARTICLE}<script>go()</script>",
    ],
)
def test_the_main_content_is_kept(body):
    (page,) = read_as("html", {"a.html": f"<title>Pools | Site</title>{body}"})

    assert (page.title, page.body) == ("Pools", "Size them by the load on them.\n")


def test_permalinks_and_a_repeated_title_go_and_listings_stay_apart():
    markup = (
        "<title>T</title><h2>T</h2><h2>A<a href='#a'>#</a></h2><pre><code>b</code><code>c</code>"
    )

    assert read_as("html", {"a.html": markup})[0].body == "## A\n\n```\nb\nc\n```\n"


def test_text_beside_a_small_article_is_not_lost():
    (page,) = read_as("html", {"a.html": "<title>T</title><article>a</article><p>Much more.</p>"})

    assert (page.title, page.body) == ("T", "a\n\nMuch more.\n")


def test_a_fetched_page_links_to_its_own_site():
    markup = '\ufeff<base href="https://a.example/b/"><meta charset="koi8-r"><a href="../c">é</a>'

    (page,) = read_as("html", {"page": markup})

    assert page.body == "[é](https://a.example/c)\n"


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("koi8-r", "koi8-r"), ("windows-1251", "utf-8"), ("utf-8", "utf-16"), ("nonsense", "utf-8")],
)
def test_the_encoding_is_the_declared_one_unless_the_bytes_say_otherwise(declared, encoding):
    markup = f'<meta charset="{declared}">\r\n<p>Да</p>'.encode(encoding)

    assert read_as("html", {"A.HTM": markup})[0].body == "Да\n"


def test_an_inline_picture_becomes_a_file():
    page, picture = read_as("html", {"a.html": '<img src="data:image/png;base64,iVBORw==">'})

    assert isinstance(picture, AttachedFile)
    assert (picture.load(), list(page.targets.values())) == (b"\x89PNG", [picture.path])


def test_a_page_that_a_script_would_write_says_so():
    items = read_as("html", {"a.html": '<div id="app"></div><script>go()</script>'})

    assert "no text" in skipped_in(items)["a.html"]


def test_the_files_of_a_folder_link_to_each_other(import_files):
    files = {
        "a.html": '<a href="d/b.csv">b</a> <a href="c.txt">c</a> <img src="e.png">',
        "d/b.csv": "x,y\n1,2",
        "c.txt": "Text.",
        "e.png": b"\x89PNG\0",
    }

    report = import_files(files).report

    assert (report["format"], report["pages"]) == ("files", 3)
    assert report["links"] == {"resolved": 3, "broken_in_source": 0, "lost": 0}


def test_markdown_beside_them_is_not_taken_over():
    files = MemoryFiles({"README.md": "# A", "b.pdf": b"%PDF-1.4"})

    assert "A" in documents_in(detect_format(files).read(files))
