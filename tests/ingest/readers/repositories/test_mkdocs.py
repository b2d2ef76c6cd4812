import pytest

from tests.ingest.readers.files import files_at
from tests.ingest.readers.reading import read_source

SITE = {
    "mkdocs.yml": """
site_name: !ENV [NAME, Shop]
exclude_docs: drafts/
nav:
  - index.md
  - Guide: [guide/index.md, Second: guide/b.md, guide/a.md, gone.md]
  - More:
    - Elsewhere: https://a.example/
    - about.md
    - guide/a.md
markdown_extensions:
  - callouts
  - pymdownx.emoji: {emoji_index: !!python/object/apply:builtins.exit [1]}
plugins:
  redirects: {redirect_maps: {old.md: about.md}}
""",
    "docs/index.md": "# Home",
    "docs/about.md": "# About",
    "docs/guide/index.md": "# Guide",
    "docs/guide/a.md": "# A",
    "docs/guide/b.md": "Untitled.",
    "docs/drafts/x.md": "Draft.",
    "docs/plan.svg": "<svg/>",
    "NOTES.md": "Shared [notes](docs/about.md).",
    "run.py": "a = 1\n# --8<-- [start:b]\nb = 2\n# --8<-- [end:b]\n",
}


def page_with(text):
    return read_source(SITE | {"docs/guide/a.md": text}).pages["docs/guide/a.md"]


def test_the_nav_gives_the_tree_and_its_order():
    result = read_source(SITE)

    titles = {page.key: page.title for page in result.pages.values()}
    assert result.format == "mkdocs"
    assert {p.title: (titles.get(p.parent_key), p.position) for p in result.pages.values()} == {
        "NOTES": (None, None),
        "Home": (None, None),
        "Guide": ("Home", 1),
        "Second": ("Guide", 0),
        "A": ("Guide", 1),
        "More": ("Home", 2),
        "About": ("More", 1),
    }
    assert result.skipped.keys() == {"docs/drafts/x.md"}


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        (
            '!!! tip "Hint"\n    One.\n\n    Two.\nAfter.',
            "> [!tip] Hint\n>\n> One.\n>\n> Two.\n\nAfter.",
        ),
        ("???+ bug\n\n\t!!! note\n\t\tDeep.", "> [!bug]\n>\n> > [!note]\n> >\n> > Deep."),
        ("1. Step\n\n    !!! note\n        In.", "1. Step\n\n    > [!note]\n    >\n    > In."),
        (
            '=== "C"\n\n    ```c\n    x;\n    ```\n\n=== "Go"\n    y',
            "**C**\n\n```c\nx;\n```\n\n**Go**\n\ny",
        ),
        ("/// warning | Hot\nText.\n///", "> [!warning] Hot\n>\n> Text."),
        ("NOTE: **Mind.** It\nruns on.", "> [!note] Mind.\n>\n> It\n> runs on."),
        (
            "> NOTE: A\n<!-- -->\n>! TIP: B",
            "> [!note]\n>\n> A\n\n<!-- -->\n\n> [!tip]\n>\n> B",
        ),
        ("Term\n:   One\n    two.", "Term\n\n- One\n  two."),
        ("## A { #b .c }\n[x](y){: .z } {not: this}", '## A<a id="b"></a>\n[x](y) {not: this}'),
        ('``` { .py title="a.py" }\nx\n```', "**a.py**\n```py\nx\n```"),
        ("```\n!!! note\n```\n\n    !!! note\n\n`[a](b){ .c }`",) * 2,
        ('```py\n--8<-- "run.py:b"\n```', "```py\nb = 2\n```"),
        ('--8<-- "docs/plan.svg"', '<img src="../plan.svg" alt="">'),
        ("--8<--\nrun.py:1:1\n;skipped.md\nrun.py:3:3\n--8<--", "a = 1\nb = 2"),
        ('{% include-markdown "../../NOTES.md" end=" [" %}', "Shared"),
    ],
)
def test_each_extension_has_its_markdown(source, markdown):
    assert page_with(source).body == markdown


@pytest.mark.parametrize(
    "source", ["::: shop.Cart\n    options: {a: 1}", '--8<-- "../x"', '--8<-- "docs/guide/a.md"']
)
def test_what_cannot_be_filled_in_stays_visible(source):
    page = page_with(source)

    assert len(page.unconverted) == 1
    assert all(line in page.body for line in source.split("\n"))


def test_links_resolve_as_on_the_built_site():
    page = page_with("[a](../b/) [b](/about/) [c](../old.md) [d](./) [e](b.html) [f](nothing.md)")

    assert page.targets == {
        "../b/": "docs/guide/b.md",
        "/about/": "docs/about.md",
        "../old.md": "docs/about.md",
        "./": "docs/guide/index.md",
        "b.html": "docs/guide/b.md",
    }


def test_a_file_that_a_page_includes_whole_is_not_imported_twice():
    result = read_source(
        SITE | {"docs/index.md": '--8<-- "NOTES.md"', "README.md": "[n](NOTES.md)"}
    )

    assert "docs/index.md" in result.skipped["NOTES.md"]
    assert result.pages["docs/index.md"].targets == {"docs/about.md": "docs/about.md"}
    assert result.pages["README.md"].targets == {"NOTES.md": "docs/index.md"}


def test_a_broken_configuration_is_reported_and_the_pages_come_in():
    result = read_source({"mkdocs.yml": "nav: [", "docs/a.md": "!!! note\n    Text."})

    assert "not valid YAML" in result.skipped["mkdocs.yml"]
    assert result.pages["docs/a.md"].body.startswith("> [!note]")


def test_the_documentation_of_mkdocs(corpora):
    pages = read_source(files_at(corpora / "imports/mkdocs")).pages.values()

    assert sum(page.kind == "note" for page in pages) == 19
    assert [page.path for page in pages if page.parent_key is None] == ["docs/index.md"]
