import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.readers.html import html_to_markdown
from kb.errors import InvalidInput
from tests.ingest.readers.html.rendering import code_blocks, shown, texts


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("", ""),
        ("<h2>Set <b>up</b> #</h2><p>One\n two<br>three</p>", "## Set up \\#\n\nOne two\\\nthree"),
        ("<p><b>Note: </b>a <i>b</i><i>c</i> <s>d</s></p>", "**Note:** a *bc* ~~d~~"),
        ("<b>Note:</b>text", "<strong>Note:</strong>text"),
        ("<b><div>a</div><div>b</div></b>", "**a**\n\n**b**"),
        ('<b style="font-weight:normal"><span style="font-weight:700">a</span> b</b>', "**a** b"),
        ("<code>a `b` *c*</code>", "``a `b` *c*``"),
        ('<code><a href="x.html">f()</a></code>', "[`f()`](x.html)"),
        ('Go!<a href="a b(1).pdf">x]</a>', "Go\\![x\\]](a%20b%281%29.pdf)"),
        ('<a href="javascript:go()">x</a><script>y</script>', "x"),
        ('<a href="https://a.example/_b">https://a.example/_b</a>', "<https://a.example/_b>"),
        ('<a href="a.html"><img src="b.png" alt="B"></a>', "[![B](b.png)](a.html)"),
        ("<ul><li>a<ol><li>b</li></ol></li><li>c</li></ul>", "- a\n  1. b\n- c"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ('<ol start="4"><li>a</li></ol><ol><li>b</li></ol>', "4. a\n\n1) b"),
        (
            '<ul><li><input type="checkbox" checked> a<li><p><input type=checkbox>b</ul>',
            "- [x] a\n- [ ] b",
        ),
        ("<dl><dt>Term</dt><dd>Meaning</dd></dl>", "**Term**\n\nMeaning"),
        ('<blockquote data-callout="tip" data-title="T">a</blockquote>', "> [!tip] T\n>\n> a"),
        ("<title>T</title><section>a</section><p>b</p>", "a\n\nb"),
        ("<p>a</p></body></html><p>b</p>", "a\n\nb"),
        ('<h2 id="x1">Set up</h2><a href="#x1">up</a>', "## Set up\n\n[up](#set-up)"),
        ('<p id="N">a</p><a href="#N">up</a>', '<a id="n"></a>a\n\n[up](#n)'),
        (
            '<iframe src="https://v.example/7"></iframe>',
            "[Embedded page: v.example/7](https://v.example/7)",
        ),
        ("<table><tr><td><p>a</p><p>b</p></td></tr></table>", "a\n\nb"),
    ],
)
def test_it_converts(markup, markdown):
    assert html_to_markdown(markup).rstrip("\n") == markdown


@pytest.mark.parametrize(
    ("opening", "language"),
    [
        ('<pre><code class="hljs language-Python">', "python"),
        ('<pre data-syntaxhighlighter-params="brush: bash; gutter: false">', "bash"),
        ('<div class="highlight-sql notranslate"><div class="highlight"><pre>', "sql"),
        ('<pre class="code code-wrap"><code class="language-Plain Text">', ""),
    ],
)
def test_code_keeps_its_language_and_spacing(opening, language):
    markdown = html_to_markdown(f"{opening}\n  a<br>\n\t```&lt;b&gt;\n</pre>")

    assert markdown == f"````{language}\n  a\n\n\t```<b>\n````\n"


def test_code_stays_inside_a_numbered_list():
    markdown = html_to_markdown("<ol><li>Run<div><pre>a\n\n# b</pre></div></li><li>Next</li></ol>")

    assert [pre.get_text() for pre in shown(markdown).select("ol > li pre")] == ["a\n\n# b\n"]
    assert len(shown(markdown).select("ol > li")) == 2


def test_bars_and_boxes_in_cells_stay_text():
    markdown = html_to_markdown(
        "<table><caption>Shell</caption><tr><th>A|B<th>C"
        "<tr><td><code>a | b</code><td><p>[x] one</p><p>two</p><td>spare</table>"
    )

    assert markdown.startswith("Shell\n\n| A\\|B | C |  |\n")
    assert texts(markdown, "td") == ["a | b", "[x] onetwo", "spare"]


def test_spans_nested_tables_and_blocks_keep_their_cells():
    markdown = html_to_markdown(
        '<table><tr><th colspan="2">Head<tr><td rowspan="2"><pre>a\n\n  b</pre>'
        "<td><table><tr><td>x<td>y</table><tr><td><ul><li>*z*</ul></table>"
    )

    assert texts(markdown, "th[colspan='2']") == ["Head"]
    assert code_blocks(markdown) == ["a\n\n  b"]
    assert texts(markdown, "td td") == ["x", "y"]
    assert texts(markdown, "td li") == ["*z*"]


def test_addresses_are_rewritten_and_placeholders_counted():
    labels = []
    markup = '<a href="a">A</a> <img src="b" alt="B"> <svg><text>Flow</text></svg>'

    markdown = html_to_markdown(markup, address_of={"a": "x", "b": ""}.get, unconverted=labels)

    assert markdown == "[A](x) B `Not converted (svg): Flow`\n"
    assert labels == ["element: svg"]


@pytest.mark.parametrize("name", ["div", "blockquote", "b", "ul", "details", "table><tr><td"])
def test_deep_nesting_is_refused(name):
    assert "x" in html_to_markdown(f"<{name}>" * 60 + "x")
    with pytest.raises(InvalidInput, match="more than 200 deep"):
        html_to_markdown(f"<{name}>" * 100_000 + "x")


WORDS = st.lists(
    st.sampled_from(
        [
            *"*_`~[]()<>#-+=|\\!&:.1a é。",
            *["[[a]]", "[^1]", "&amp;", "1. ", "---", "[x] ", "[!tip]", "http://a.example/"],
        ]
    ),
    max_size=5,
).map(lambda pieces: html.escape("".join(pieces)))
INLINE = st.recursive(
    WORDS | st.just("<br>"),
    lambda inner: st.tuples(
        st.sampled_from(["b", "i", "s", "code", "sup", "span", 'a href="https://b.example"']),
        st.lists(inner, max_size=3),
    ).map(lambda made: f"<{made[0]}>{''.join(made[1])}</{made[0].split()[0]}>"),
    max_leaves=6,
)
PLACES = ["<p>{}", "<h2>{}", "<ul><li>{}", "<blockquote>{}", "<table><tr><td>{}<td>z"]


@settings(derandomize=True, max_examples=250, deadline=None, database=None)
@given(st.sampled_from(PLACES), st.lists(INLINE, max_size=4).map("".join))
def test_any_text_shows_as_it_did(place, inline):
    markup = place.format(inline)
    before = html.unescape("".join(piece.partition(">")[2] for piece in markup.split("<")))

    after = shown(html_to_markdown(markup)).get_text()

    assert "".join(after.split()) == "".join(before.split())


def test_a_link_finds_an_anchor_whose_name_is_percent_encoded():
    markup = '<a href="#A%3F">go</a><h2><a name="A%3F"></a>Why <b><i>not</i></b>?</h2>'

    assert html_to_markdown(markup) == "[go](#why-not)\n\n## Why *not*?\n"
