import pytest

from kb.review.excerpts import excerpt_html


@pytest.mark.parametrize(
    ("excerpt", "html"),
    [
        (
            ("Run `make ", "test", "` first.[^1]"),
            "Run <code>make </code><mark><code>test</code></mark> first.",
        ),
        (
            ("**Note:** see ", "[[Deploys|the <steps>]]", " and [this](/p/a)\\!"),
            "Note: see <mark>the &lt;steps&gt;</mark> and this!",
        ),
        (("Match ", "`[^a-z]`", ""), "Match <mark><code>[^a-z]</code></mark>"),
        (("See [docs](", "old/path", ")"), "See [docs](<mark>old/path</mark>)"),
    ],
)
def test_markdown_reads_as_on_its_page(excerpt, html):
    assert excerpt_html(excerpt, is_markdown=True) == html


def test_other_text_is_shown_as_it_is():
    html = excerpt_html(("grep [^a] ", "`<x>`", ""), is_markdown=False)
    assert html == "grep [^a] <mark>`&lt;x&gt;`</mark>"
