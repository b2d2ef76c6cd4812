import random
import re
from html.parser import HTMLParser

import pytest

from kb.markup.parser import parse
from kb.markup.plain import escape_markdown, inline_text
from kb.markup.references import find_references
from kb.markup.render import CitationMark, Destination, Surroundings, render
from kb.markup.sanitise import OURS

AROUND = Surroundings(
    destinations={
        "name:pool": Destination("/p/aaaaaaaaaaaa", "Pool"),
        "page:aaaaaaaaaaaa": Destination("/p/aaaaaaaaaaaa", "Pool"),
        "path:a.png": Destination("/files/bbbbbbbbbbbb", "a.png", is_image=True),
    },
    citations={"c": CitationMark("/cited", "supported")},
    create_url="/s/pay/new",
)


def html_of(body):
    return render(body, AROUND).html.replace(' rel="noopener noreferrer"', "")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("|a|\n|-:|\n|1|", '<td align="right">1</td>'),
        ("|a|b|\n|-|-|\n|[[Pool|it]]|2|", '<td><a href="/p/aaaaaaaaaaaa">it</a></td>\n<td>2</td>'),
        ("|a|b|\n|-|-|\n||x \\| y|", "<td></td>\n<td>x | y</td>"),
        ("- [x] done", '<li class="task"><input checked=""'),
        ("- [ ] open", '<li class="task"><input aria-label="Open"'),
        ("a[^n]\n\n[^n]: Aside", '<li id="h-fn1" value="1"><p>Aside'),
        ('a[^c]\n\n[^c]: [[Pool]] "x"', 'class="cite supported"'),
        ("> [!warning] Mind\n> it", 'callout-warn"><p><strong class="callout-title">Mind</strong>'),
        ("```python\ndef f(): ...\n```", '<span class="k">def</span>'),
        ("```nonsense\n<b>\n```", "<code>&lt;b&gt;\n</code>"),
        ("\ufeff# Set up\r\n", '<h1 id="h-set-up">'),
        ("[[pool#Set up|how]]", '<a href="/p/aaaaaaaaaaaa#h-set-up">how</a>'),
        ("[[page:aaaaaaaaaaaa#Set up]]", '<a href="/p/aaaaaaaaaaaa#h-set-up">Pool</a>'),
        ("[[Q & A]]", '<a class="redlink" href="/s/pay/new?title=Q+%26+A"'),
        ("`[[Pool]]`", "<code>[[Pool]]</code>"),
        ("![A](a.png)", '<img src="/files/bbbbbbbbbbbb" alt="A">'),
        ('<img src="a.png" alt="A">', '<img src="/files/bbbbbbbbbbbb" alt="A">'),
        ('<img src="https://example.com/a.png" alt="A">', '<img alt="A">'),
        ("<details open><summary>More</summary></details>", '<details open=""><summary>More'),
        ("Use <your-token>.", "Use &lt;your-token&gt;."),
        ("a <!-- aside --> b", "<p>a  b</p>"),
    ],
)
def test_it_renders(body, expected):
    assert expected in html_of(body)


def test_a_red_link_offers_nothing_to_someone_who_cannot_write():
    assert '<span class="redlink"' in render("[[Absent]]", Surroundings()).html


def test_heading_anchors_never_repeat():
    headings = render("# a\n# a\n# a-1\n# a", AROUND).headings
    assert [heading.anchor for heading in headings] == ["h-a", "h-a-1", "h-a-1-1", "h-a-2"]


@pytest.mark.parametrize(
    "body",
    [
        ">" * 100 + " kept",
        "- " * 100 + "kept",
        "".join("  " * depth + "- x\n" for depth in range(60)) + "\nkept",
        "[^unused]: kept",
        '[^unused]: [[Pool]] "kept"',
        "a[^1]\n\n[^1]: kept\n\n[^1]: other",
        "a[^1]\n\n[^1]: other\n\n[^1]: kept",
        "a[^1]\n\n[^1]: [^2]: kept",
        "|a|\n|-|\n|1|kept|",
        "<!-- never closed\n\nkept",
        "<?php kept ?>",
        "<![CDATA[ kept ]]>",
        "<script>kept</script>",
        '<div title="\n\nkept',
    ],
    ids=lambda body: body[:24],
)
def test_it_drops_no_text(body):
    assert "kept" in re.sub(r"<[^>]*>", "", html_of(body))


@pytest.mark.parametrize("unit", ["[", "[[", "![", "<", "*a", "[a](", "[^a", "<div>"])
def test_a_pathological_body_is_shown_as_plain_text(unit):
    body = "[^1]: x\n\n" + unit * (250_000 // len(unit)) + " end"
    html = html_of(body)
    assert "shown as plain text" in html
    assert " end</code>" in html


@pytest.mark.parametrize("unit", [">", "- ", "<!--"])
def test_endless_nesting_keeps_its_text(unit):
    assert "end" in html_of(unit * (200_000 // len(unit)) + " end")


def test_a_long_ordinary_page_is_formatted():
    assert not parse("- The **pool** holds `40`: see [[Pool]], or [it](a.md).\n" * 2000).is_plain


PIECES = [
    *"<>\"'`=/\\|*_[]()!#&\n\t\v\x00\u00a0 ",
    *["\n\n", "> ", "- ", "- [x] ", "# ", "    ", "```", "```html\n", "|a|b|\n|-|:-:|\n", "text"],
    *["<script>", "</script>", "<style>", "<svg>", "<math>", "<iframe ", "<form>", "<input "],
    *["<a ", "<div ", "<img ", "<p>", "<table>", "</a>", "<!--", "-->", "<![CDATA[", "<textarea>"],
    *[" href=", " src=", " title='", ' title="', " onerror=x ", ' style="top:0"', " id=main "],
    *[' class="forged"', " class=forged ", "javascript:x", "JaVa\tScript:x", "&#106;avascript:x"],
    *["data:text/html,x", "da\tta:text/html,x", "[a](", "![a](", "[[", "]]", "[[Pool]]", "[[No]]"],
    *["[^1]", "\n[^1]: ", '\n[^c]: [[Pool]] "x"\n', "[^c]", "> [!tip] ", "https://example.com/"],
    *['<a href="javascript:x">', '<a href="da\tta:x">', '<b class="forged" onclick="x">', "'>"],
]


class Audit(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in {"script", "style", "svg", "math", "iframe", "form", "textarea"}
        for name, value in attributes:
            assert name != "style" and not name.startswith("on")
            assert name != "class" or "forged" not in value
            assert name != "id" or value.startswith("h-")
            address = re.sub(r"[\t\n\r]", "", value or "").lstrip(" ").lower()
            assert name != "href" or not address.startswith(("javascript:", "data:"))
            assert name != "src" or address.startswith(("/", "data:image/"))


def test_no_body_yields_active_content_or_breaks_the_parser():
    chance = random.Random(1)
    for _ in range(2000):
        body = "".join(chance.choices(PIECES, k=chance.randint(1, 30)))
        html = html_of(body)
        Audit().feed(html)
        assert OURS not in html, body
        find_references(body)


def test_an_unfinished_tag_cannot_capture_the_word_that_marks_our_classes():
    assert OURS not in html_of("<div title='\n\n[[No]]\n\n<div>'>")


def test_escaped_text_reads_back_unchanged():
    chance = random.Random(2)
    for _ in range(500):
        text = " ".join("".join(chance.choices("ab1 *_`[]<>|~\\&;#!.-", k=12)).split())
        assert inline_text(escape_markdown(text)) == text


@pytest.mark.parametrize(
    ("body", "relation"),
    [
        ("extends: [[Pool]] — adds a limit", ("extends", False, "adds a limit")),
        ("- [[Pool]] — depends on: its size", ("depends-on", False, "its size")),
        ("Superseded by [Pool](pool.md)", ("supersedes", True, "")),
        ("This extends [[Pool]]", None),
    ],
)
def test_it_reads_typed_links(body, relation):
    found = find_references(body).mentions[0].relation
    assert (found and (found.name, found.inverse, found.reason)) == relation
