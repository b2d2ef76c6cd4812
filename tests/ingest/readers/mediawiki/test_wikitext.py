import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.markup.plain import plain_text
from kb.markup.references import find_references
from kb.markup.render import Surroundings, render
from tests.ingest.readers.files import documents_in
from tests.ingest.readers.mediawiki.dumps import dump_of, read


def converted(text, **templates):
    others = {f"Template:{name}": body for name, body in templates.items()}
    return documents_in(read(dump_of({"Page": text, "Quay": "A quay.", **others})))["Page"]


def body(text, **templates):
    return converted(text, **templates).body.strip()


def shown(text):
    return render(body(text), Surroundings()).html


@pytest.mark.parametrize(
    ("wikitext", "markdown"),
    [
        ("== Tides ==\n=== High ===", "## Tides\n\n### High"),
        ("''a'' '''b''' '''''c'''''", "*a* **b** ***c***"),
        ("''open\n\nnext", "*open*\n\nnext"),
        ("l'''amour''", "l'*amour*"),
        ("f''(x) and g''(x)", "f''(x) and g''(x)"),
        ("* a\n** b\n*# c\n* d", "- a\n  - b\n\n  1. c\n- d"),
        ("* a\n<!-- aside -->\n* b", "- a\n- b"),
        ("# a\n#: more\n# b", "1. a\n\n   more\n2. b"),
        ("; Berth : a place", "**Berth**\n\n> a place"),
        (";'''Error: full''' : a: b", "**Error: full**\n\n> a: b"),
        (
            "%{ == Sums == |hidden=true}%\na : {{b}}\n  <- c''.\n%.\n%{ [[Quay|q]] }%\nd.\n%.\nEnd",
            "## Sums\n\n```twelf\na : {{b}}\n  <- c''.\n%.\n```\n\n"
            "[[Quay|q]]\n\n```twelf\nd.\n```\n\nEnd",
        ),
        ("Write %{ a }% b", "Write %{ a }% b"),
        (": reply\n:: again", "> reply\n>\n> > again"),
        (" $ '''ls''' <dir>\n  x = ''", "```\n$ ls <dir>\n x = ''\n```"),
        (" see [[Quay]]", "```\nsee Quay\n```\n\n[[Quay]]"),
        ("<pre>a &lt; ''b'' {{c}} ?x&copy=1</pre>", "```\na < ''b'' {{c}} ?x&copy=1\n```"),
        ('<syntaxhighlight lang="C">a &amp; b</syntaxhighlight>', "```c\na &amp; b\n```"),
        ("<code>\na\n  b\n</code>", "```\na\n  b\n```"),
        ("<code><host>db</host></code>", "`<host>db</host>`"),
        ("# run\n#<pre>a\nb</pre>\n# end", "1. run\n2. ```\n   a\n   b\n   ```\n3. end"),
        ("<math>x^2</math>", "`x^2`"),
        ("<poem>\none\ntwo\n</poem>", "one\\\ntwo"),
        ("__NOTOC__a<br/>b\n----", "a\\\nb\n\n***"),
        ("[[quay]] [[quay]]s [[Quay|the ''quay'']]", "[[quay]] [[Quay|quays]] [the *quay*](Quay)"),
        ("[[Quay#Tide_.28high.29|x]] [[#Top]]", "[[Quay#Tide (high)|x]] [[#Top]]"),
        ("Go![[Quay]](here)", "Go\\![[Quay]]\\(here)"),
        ("[https://a.example/?a=1&b=2 site].", "[site](https://a.example/?a=1&b=2)."),
        ("(https://a.example/x_y).", "(<https://a.example/x_y>)."),
        ("[ftp://a.example/x files]", "files (`ftp://a.example/x`)"),
        ("[https://wiki.example/wiki/Quay old]", "[[Quay|old]]"),
        ("[[w:Tide table|t]]", "[t](https://en.wikipedia.org/wiki/Tide_table)"),
        ("[[File:A b.png|80px|left|A map]]", "![A map](A%20b.png)"),
        ("[[Image:A.png|thumb|The [[Quay]]]]", "![A.png](A.png)\\\n*The [[Quay]]*"),
        ("<gallery>\nA.png|One\n</gallery>", "![A.png](A.png)\\\n*One*"),
    ],
)
def test_markup_is_converted(wikitext, markdown):
    assert body(wikitext) == markdown


@pytest.mark.parametrize(
    "text",
    [
        "1. not a list",
        "- nor *this* or `that`",
        "> a [b](c) ![d](e) [^1] ~~f~~ _g_",
        "a <b and c> d <your-token> & e",
        "``` x \\* y",
        "[[a{b]] {{}} | c",
    ],
)
def test_text_that_looks_like_markdown_stays_text(text):
    assert plain_text(body(text)) == text


def test_nowiki_is_neither_wikitext_nor_markdown():
    page = converted("<nowiki>[[Quay]] ''a'' {{b}}</nowiki>")

    assert plain_text(page.body) == "[[Quay]] ''a'' {{b}}"
    assert not find_references(page.body).mentions


def test_a_table_keeps_its_caption_and_the_bars_and_boxes_in_its_cells():
    table = (
        '{| class="wikitable"\n|+ Berths\n! No !! Use\n|-\n'
        '| style="color:red" | [x] done || <code><nowiki>a|b</nowiki></code> [[Quay|q]]\n'
        "|-\n| #2\n| -1\n|} after"
    )

    assert body(table).split("\n") == [
        *("Berths", "", "| No | Use |", "| --- | --- |"),
        r"| \[x\] done | `a\|b` [[Quay\|q]] |",
        *("| #2 | -1 |", "", "after"),
    ]


def test_merged_cells_and_tables_in_cells_keep_their_links():
    table = "{|\n| colspan=2 | [[Quay]]\n|-\n|\n* item\n|\n{|\n| a || b\n|}\n|}"

    assert '<td colspan="2">' in shown(table)
    assert re.findall(r">(item|a|b)<", shown(table)) == ["item", "a", "b"]
    assert [m.target.written for m in find_references(body(table)).mentions] == ["Quay"]


def test_references_become_footnotes_wherever_they_are_defined():
    text = (
        'A<ref name="log" /> b<ref>[https://a.example Site]</ref>(c)<ref name=log/>\n'
        "<references><ref name=log>The ''log''</ref></references>"
    )

    assert body(text) == (
        "A[^1] b[^2]\\(c)[^1]\n\n[^1]: The *log*\n\n[^2]: [Site](https://a.example)"
    )


def test_a_reference_to_a_page_is_no_citation():
    references = find_references(body('Deep.<ref>[[Quay]] "ten metres"</ref>'))

    assert not references.claims
    assert [mention.target.written for mention in references.mentions] == ["Quay"]


def test_an_extension_tag_stays_whole_as_a_placeholder():
    page = converted("<proof strict=1>\n{{a}} [[b]]\n</proof> <your-name>")

    assert "> <proof strict=1>\n> {{a}} [[b]]\n" in page.body
    assert page.unconverted == ("tag: proof",)
    assert not page.targets


@pytest.mark.parametrize(
    ("call", "template", "result"),
    [
        ("{{t|x|k = y }}", "{{{1}}}-{{{k}}}-{{{2|none}}}", "x-y-none"),
        ("{{T|[[Quay|a=b]]}}", "{{{1}}}", "[[Quay|a=b]]"),
        ("{{t}}", "a<noinclude>b</noinclude><includeonly>c</includeonly>", "ac"),
        ("{{t}}", "a<onlyinclude>b</onlyinclude>c", "b"),
        ("{{t|}}", "{{#if:{{{1|}}}|yes|no}} {{#ifeq:01|1|same}}", "no same"),
        ("{{t|b}} {{t|z}}", "{{#switch:{{{1}}}|a|b|c=early|#default=late}}", "early late"),
        ("{{t}}", "{{#ifexist:quay|{{uc:{{PAGENAME}}}}}} {{SITENAME}}", "PAGE Harbour"),
        ("{{t|k|k=v}}", "{{{{{{1}}}}}}", "v"),
        ("{{t}}\n| a {{!}}{{!}} b\n|}", "{|", "|  |  |\n| --- | --- |\n| a | b |"),
        ("{{t|x}}", "{{#tag:pre|{{{1}}}}}", "```\nx\n```"),
        ("{{:Quay}}", "", "A quay."),
    ],
)
def test_templates_are_expanded(call, template, result):
    assert body(call, T=template) == result


def test_a_template_is_found_through_a_redirect_and_adds_its_category():
    page = converted("{{old}}", Old="#REDIRECT [[Template:New]]", New="Hi[[category:to do|k]]")

    assert (page.body, page.tags) == ("Hi\n", ("To do",))


@pytest.mark.parametrize(
    "templates",
    [
        {},
        {"Nowrap": "{{#invoke:Text|nowrap}}"},
        {"Nowrap": "{{nowrap}}"},
        {"Nowrap": "{{#if:{{#expr:1}}|a|b}}"},
        {"Nowrap": "{{A0}}", **{f"A{n}": f"{{{{A{n + 1}}}}}" for n in range(50)}},
        {
            "Nowrap": "{{A0}}",
            "A9": "ha" * 5_000,
            **{f"A{n}": f"{{{{A{n + 1}}}}}" * 9 for n in range(9)},
        },
    ],
    ids=["missing", "script", "loop", "unknown condition", "too deep", "too large"],
)
def test_a_call_that_cannot_be_expanded_keeps_its_text(templates):
    page = converted("Say {{nowrap|Hello}}.", **templates)

    assert page.body == "Say `Not converted (template: nowrap): {{nowrap|Hello}}`.\n"
    assert page.unconverted == ("template: nowrap",)


def test_tags_that_are_never_closed_cost_only_their_style():
    assert plain_text(body("<div><b>word " * 300)).split() == ["word"] * 300


_MARKUP = [
    *("''", "'''", "\n", "\n\n", "\n*", "\n#:", "\n;", ":", "\n ", "\n==", "==\n", "<b>", "</div>"),
    *("<div>", "\n{|\n", "\n|", "||", "\n|}", "\n!", "[", "]", "{{", "}}", "<ref>", "</ref>", "`"),
    *("<nowiki>", "</nowiki>", "<pre>", "</pre>", "<code>", "</code>", "<li>", "<td>", "\\", "&"),
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_MARKUP), max_size=14))
def test_no_word_is_lost_among_broken_markup(marks):
    text = "".join(f"{mark} w{number}w " for number, mark in enumerate(marks))
    assert set(re.findall(r"w\d+w", shown(text))) == set(re.findall(r"w\d+w", text))
