import random
from html.parser import HTMLParser

import pytest

from kb.discussion.markup import comment_html, mentions_in
from kb.discussion.mentions import fold
from kb.markup.plain import escape_markdown
from kb.markup.render import Surroundings

NAMES = ["Ann", "Ann Marie", "Zoë O’Neil", "张三", "A*b*_c [x] <i>&", "राम"]
IDS = {fold(name): number for number, name in enumerate(NAMES)}


def html_of(body):
    return comment_html(
        body,
        surroundings=Surroundings(),
        mentions=mentions_in(body, IDS),
        reader_id=0,
        anchor_suffix="c",
    )


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("@Ann", ["Ann"]),
        ("(@ann), and **@ANN MARIE**.", ["Ann", "Ann Marie"]),
        ("@Ann Mariette", ["Ann"]),
        ("@Ann's idea", ["Ann"]),
        ("- @Ann\n\n| a |\n|---|\n| @张三 |", ["Ann", "张三"]),
        ("@zoe o'neil", ["Zoë O’Neil"]),
        ("@Zoe\u0308 O’Neil!", ["Zoë O’Neil"]),
        ("请@张三看一下", ["张三"]),
        ("@राम", ["राम"]),
        ("@रामा @Anna @Ann-Sophie @ann/package @ann.example.com @ann_x @ Ann", []),
        ("me@ann é@ann a.@ann a+@ann@example.com https://example.com/@ann", []),
        ("`@Ann` <code>@Ann</code>\n\n```\n@Ann\n```\n\n    @Ann", []),
        ('[@Ann](https://example.com) <abbr title="> @Ann">x</abbr> <!-- @Ann -->', []),
        ("`code` then @Ann", ["Ann"]),
    ],
)
def test_who_is_mentioned(body, names):
    assert [NAMES[number] for number in mentions_in(body, IDS).values()] == names


@pytest.mark.parametrize("name", NAMES)
def test_what_completion_inserts_is_a_mention(name):
    assert mentions_in(f"@{escape_markdown(name)} hello", IDS) == {fold(name): NAMES.index(name)}


def test_a_mention_is_marked_and_the_text_around_it_stays_text():
    assert html_of("@Ann &lt;b&gt; @张三") == (
        '<p><span class="mention own">@Ann</span> &lt;b&gt; '
        '<span class="mention">@张三</span></p>\n'
    )


def test_raw_html_cannot_pass_for_a_mention():
    assert "mention" not in html_of('<span class="mention">@Nobody</span>')


def test_anchors_are_the_comments_own_and_a_citation_stays_readable():
    html = html_of('# Context\n\nSo.[^1] [[#Decision]]\n\n[^1]: [[Review]] "All 40"')
    assert 'id="h-context-c"' in html
    assert 'href="#h-fn1-c"' in html
    assert 'href="#h-decision"' in html
    assert "All 40" in html


def test_no_comment_runs_script():
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "svg", "iframe", "style", "form")
            for name, value in attributes:
                assert not name.startswith("on")
                assert not (value or "").startswith("javascript:")

    parts = ["@Ann", "@" + escape_markdown(NAMES[4]), "<script>", "&lt;script&gt;", '"', ">", " "]
    parts += ['<b title="', ' id="x" ', "<img src=x onerror=y>", "[a](javascript:b)", "\n\n", "`"]
    parts += ["<svg onload=y>", "</code>", "<code>", "&#64;Ann", '<a href="#x">', " onclick=y "]
    chance = random.Random(1)
    for _ in range(400):
        Checker().feed(html_of("".join(chance.choices(parts, k=12))))
