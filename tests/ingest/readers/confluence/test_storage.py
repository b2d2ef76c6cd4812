import pytest

from tests.ingest.readers.confluence.exports import entity, page, read
from tests.ingest.readers.files import documents_in, read_as
from tests.ingest.readers.html.rendering import shown


def macro(name, inside="", /, **parameters):
    written = "".join(
        f'<ac:parameter ac:name="{k}">{v}</ac:parameter>' for k, v in parameters.items()
    )
    return f'<ac:structured-macro ac:name="{name}">{written}{inside}</ac:structured-macro>'


def rich(markup):
    return f"<ac:rich-text-body>{markup}</ac:rich-text-body>"


def plain(text):
    return f"<ac:plain-text-body><![CDATA[{text}]]></ac:plain-text-body>"


def link(title, inside="", more=""):
    return f'<ac:link><ri:page ri:content-title="{title}" {more}/>{inside}</ac:link>'


def converted(body):
    others = [page(2, "Run book", parent=1), page(98305, "Case#2 [old]")]
    return documents_in(read(page(1, "Home", body), *others))["Home"]


@pytest.mark.parametrize(
    ("storage", "markdown"),
    [
        ("<p>a&nbsp;&copy; &lt;b&gt;</p>", "a © \\<b>"),
        (
            macro("code", plain("if a[b[0]] < 1:\n  &amp;"), language="py"),
            "```py\nif a[b[0]] < 1:\n  &amp;\n```",
        ),
        (macro("noformat", plain("a]]]]><![CDATA[>b")), "```\na]]>b\n```"),
        (macro("info", rich("<p>a</p>"), title="*T*"), "> [!info] \\*T\\*\n>\n> a"),
        (macro("note", rich("<p>a</p>")), "> [!warning] Note\n>\n> a"),
        (macro("warning", rich("<p>a</p>")), "> [!caution] Warning\n>\n> a"),
        (f'<ac:macro ac:name="tip">{rich("a")}</ac:macro>', "> [!tip] Tip\n>\n> a"),
        (
            macro("expand", rich("a"), title="<i>T</i>"),
            "<details>\n<summary>T</summary>\n\na\n\n</details>",
        ),
        (f"<p>Is {macro('status', title='DONE')}.</p>", "Is <kbd>DONE</kbd>."),
        (f"<p>See {macro('jira', key='OPS-7')}</p>", "See OPS-7"),
        (macro("toc") + macro("section", rich(macro("column", rich("a")))), "a"),
        (macro("children"), "- [[Run book]]"),
        (macro("include", "", **{"": link("Run book")}), "Included from [[Run book]]"),
        (macro("widget", url='<ri:url ri:value="https://v.example/1"/>'), "<https://v.example/1>"),
        (
            macro("chart", rich("<p>a</p>"), type="pie"),
            "`Not converted (macro: chart): type=pie`\n\na",
        ),
        (
            macro("uml", plain("A -> B")),
            "> [!note] Not converted: macro: uml\n> ```\n> A -> B\n> ```",
        ),
        ('<ac:emoticon ac:name="tick"/><time datetime="2025-01-31"/>', "✅2025-01-31"),
        ('<ac:link><ri:user ri:username="ana"/></ac:link>', "@ana"),
        (
            "<ac:task-list><ac:task><ac:task-id>1</ac:task-id><ac:task-status>complete"
            "</ac:task-status><ac:task-body>a</ac:task-body></ac:task></ac:task-list>",
            "- [x] a",
        ),
        (
            '<ac:adf-extension><ac:adf-node type="panel"><ac:adf-attribute key="panel-type">note'
            "</ac:adf-attribute><ac:adf-content><p>a</p></ac:adf-content></ac:adf-node>"
            "<ac:adf-fallback>a</ac:adf-fallback></ac:adf-extension>",
            "> [!note] Note\n>\n> a",
        ),
        (
            macro("anchor", "", **{"": "Top"}) + '<ac:link ac:anchor="Top"/>',
            '<a id="top"></a>[Top](#top)',
        ),
    ],
)
def test_it_converts(storage, markdown):
    assert converted(storage).body == f"{markdown}\n"


@pytest.mark.parametrize(
    ("storage", "markdown", "targets"),
    [
        (link("run BOOK"), "[[run BOOK]]", {"run BOOK": "2"}),
        (
            link("Run book", "<ac:link-body><b>a</b></ac:link-body>"),
            "[**a**](Run%20book.md)",
            {"Run book.md": "2"},
        ),
        (
            link("Case#2 [old]"),
            "[Case#2 \\[old\\]](Case%232%20%5Bold%5D.md)",
            {"Case#2 [old].md": "98305"},
        ),
        (
            link("Run book", more='ri:space-key="HR"'),
            "[[HR: Run book|Run book]]",
            {"HR: Run book": None},
        ),
        (link("Gone"), "[[Gone]]", {"Gone": None}),
        (
            '<a href="https://w.example/display/OPS/Run+book">a</a>',
            "[a](Run%20book.md)",
            {"Run book.md": "2"},
        ),
        (
            '<a href="/wiki/spaces/OPS/pages/2/Old">a</a>',
            "[a](Run%20book.md)",
            {"Run book.md": "2"},
        ),
        (
            '<a href="https://w.example/x/AYAB">a</a>',
            "[a](Case%232%20%5Bold%5D.md)",
            {"Case#2 [old].md": "98305"},
        ),
        (
            '<a href="https://w.example/display/HR/Run+book">a</a>',
            "[a](https://w.example/display/HR/Run+book)",
            {},
        ),
    ],
)
def test_links_go_by_space_and_title_or_by_id(storage, markdown, targets):
    home = converted(storage)

    assert (home.body, home.targets) == (f"{markdown}\n", targets)


def test_code_stays_inside_its_list_item_and_its_cell():
    code = macro("code", plain("a\n\n  b | c"))

    body = converted(
        f"<ol><li><p>Run{code}</p></li></ol><table><tr><td>{code}</td><td>d</td></tr></table>"
    ).body

    assert [pre.get_text() for pre in shown(body).select("li pre, td pre")] == [
        "a\n\n  b | c\n"
    ] * 2


def test_each_placeholder_is_counted():
    assert converted(macro("livesearch") * 2).unconverted == ("macro: livesearch",) * 2


def test_wiki_markup_stays_visible():
    body = entity("BodyContent", 9, body="h1. Old", bodyType=0, content=1)

    old = documents_in(read(entity("Page", 1, title="A"), body))["A"]

    assert "h1. Old" in old.body
    assert old.unconverted == ("wiki markup",)


def test_one_page_in_storage_format_is_a_source():
    items = read_as("confluence-storage", {"Plan.xhtml": macro("tip", rich("a"))})

    assert documents_in(items)["Plan"].body == "> [!tip] Tip\n>\n> a\n"
