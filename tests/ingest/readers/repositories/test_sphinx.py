from tests.ingest.readers.files import files_at
from tests.ingest.readers.reading import read_source

SITE = {
    "docs/conf.py": (
        "raise SystemExit\nproject = 'Shop'\nrelease = '2.1'\nexclude_patterns = ['drafts']\n"
        "extlinks = {'ticket': ('https://t.example/%s', 'ticket %s')}\n"
    ),
    "docs/index.rst": "Shop\n====\n\n.. toctree::\n  :glob:\n\n  zoo\n  Start <guide/index>\n  a*",
    "docs/zoo.rst": "Zoo\n===\n\nIntro.\n\n.. _feeding:\n\nFeeding time\n------------\n\nDaily.",
    "docs/api.rst": (
        "API\n===\n\n.. module:: shop\n\n.. autoclass:: Cart\n\n.. function:: pay(cart)\n\n"
        ".. glossary::\n\n  Basket\n    A cart."
    ),
    "docs/guide/index.rst": "Guide\n=====\n\n.. toctree::\n  :hidden:\n\n  /index\n  changes",
    "docs/guide/changes.rst": ".. include:: ../../CHANGES.rst",
    "docs/guide/orphan.rst": "Alone.",
    "docs/drafts/idea.rst": "Idea.",
    "docs/logo.png": b"\x89PNG\0",
    "CHANGES.rst": "Changes\n=======\n\nAll new.",
    "shop.py": "def first():\n    pass\n\ndef pay():\n    return 1\n\nEND = 1\n",
}


def page_with(text, path="docs/guide/page.rst"):
    return read_source(SITE | {path: text}).pages[path]


def test_toctrees_give_the_tree_and_its_order():
    result = read_source(SITE)

    assert result.format == "sphinx"
    assert {p.title: (p.parent_key, p.position) for p in result.pages.values()} == {
        "Shop": (None, None),
        "Zoo": ("docs/index.rst", 0),
        "Guide": ("docs/index.rst", 1),
        "API": ("docs/index.rst", 2),
        "Changes": ("docs/guide/index.rst", 0),
        "orphan": ("docs/guide/index.rst", result.pages["docs/guide/orphan.rst"].position),
    }
    listed = "- [Zoo](zoo.rst)\n- [Start](guide/index.rst)\n- [API](api.rst)\n"
    assert result.pages["docs/index.rst"].body == listed
    assert result.skipped.keys() == {"CHANGES.rst", "docs/drafts/idea.rst"}
    assert result.evidence.keys() == {"CHANGES.rst", "docs/conf.py", "shop.py"}
    assert result.pages["docs/api.rst"].unconverted == ("directive: autoclass",)


def test_references_lead_to_their_page_and_heading():
    roles = [
        *(":doc:`/zoo`", ":ref:`Feeding`", ":ref:`food <feeding>`", ":func:`shop.pay`"),
        *(":meth:`~shop.Cart.add`", ":term:`basket`", ":ticket:`7`", "|release|"),
        *(":doc:`lost`", ":doc:`Lists <python:lists>`", ":class:`dict`"),
    ]

    assert page_with("\n\n".join(roles)).body.strip().split("\n\n") == [
        "[Zoo](../zoo.rst)",
        "[Feeding time](../zoo.rst#feeding-time)",
        "[food](../zoo.rst#feeding-time)",
        "[`shop.pay()`](../api.rst#paycart)",
        "[`add()`](../api.rst#cart)",
        "[basket](../api.rst#paycart)",
        "[ticket 7](https://t.example/7)",
        "2.1",
        "[lost](lost)",
        "Lists",
        "`dict`",
    ]


def test_an_image_may_be_named_from_the_top_and_without_its_type():
    assert page_with(".. image:: /logo.*").targets == {"/logo.*": "docs/logo.png"}


def test_includes_stay_within_the_source_and_end():
    page = page_with(
        ".. literalinclude:: /../shop.py\n  :pyobject: pay\n\n"
        ".. literalinclude:: ../../shop.py\n  :lines: 1,7-\n  :language: text\n\n"
        ".. include:: ../../../outside.rst\n\n.. include:: page.rst"
    )

    assert page.body.startswith(
        "```py\ndef pay():\n    return 1\n```\n\n```text\ndef first():\nEND = 1\n```"
    )
    assert page.unconverted == ("directive: include",) * 2


def test_included_markdown_keeps_its_own_links():
    files = {"docs/zoo.rst": ".. mdinclude:: ../README.md", "README.md": "![*](docs/logo.png)"}

    page = read_source(SITE | files).pages["docs/zoo.rst"]

    assert (page.body, page.targets) == (
        "![*](docs/logo.png)\n",
        {"docs/logo.png": "docs/logo.png"},
    )


def test_myst_markdown_is_part_of_the_site():
    text = (
        "# Notes\n\nSee {ref}`feeding`, not `` {ref}`this` ``.\n\n(here)=\n## Here\n\n"
        ":::{warning}\nRead {ref}`here`.\n:::\n\n```{toctree}\n/zoo\n```\n\n```{odd} x\n```\n\n"
        "````md\n```{note}\n```\n````"
    )

    page = page_with(text, "docs/notes.md")

    assert "See [Feeding time](zoo.rst#feeding-time), not `` {ref}`this` ``." in page.body
    assert "> [!warning]\n>\n> Read [Here](notes.md#here)." in page.body
    assert "- [Zoo](zoo.rst)" in page.body and "(here)=" not in page.body
    assert page.body.endswith("````md\n```{note}\n```\n````")
    assert page.unconverted == ("directive: odd",)


def test_a_proposal_s_header_gives_its_name_date_status_and_relations():
    result = read_source(
        {
            "a.rst": "PEP: 1\nTitle: Old ``x``\nAuthor: A. Writer,\n  B\nStatus: Superseded\n"
            "Created: 05-Jul-2001\nSuperseded-By: 2\n\nAbstract\n========\n\nSee :pep:`2#why`.",
            "b.rst": "PEP: 2\nTitle: New\nStatus: Draft\n\nNot :pep:`3`.",
        }
    )

    old, new = result.pages.values()
    assert (result.format, old.title, old.aliases) == ("rst", "PEP 1 – Old x", ("PEP 1",))
    assert (old.status, new.status, old.fields["date"]) == ("superseded", "candidate", "2001-07-05")
    assert old.fields["links"] == [{"relation": "superseded-by", "target": "b.rst"}]
    assert "| Author | A. Writer, B |" in old.body
    assert old.body.endswith("## Abstract\n\nSee [PEP 2](b.rst#why).\n")
    assert "[PEP 3](https://peps.python.org/pep-0003/)" in new.body


def test_a_decision_record_may_be_in_rst_and_a_bad_file_stops_nothing():
    record = "Use queues\n==========\n\nStatus\n------\n\nAccepted\n\nDecision\n--------\n\nWe do."

    result = read_source({"adr/0001-a.rst": record, "adr/0002-b.rst": b"\x89PNG", "c.RST": " "})

    assert [(page.kind, page.status) for page in result.pages.values()] == [
        ("decision", "accepted")
    ]
    assert result.skipped.keys() == {"adr/0002-b.rst", "c.RST"}


def test_flask_s_documentation(corpora):
    result = read_source(files_at(corpora / "imports/sphinx"))

    assert len(result.pages) == 76
    assert sum(len(page.unconverted) for page in result.pages.values()) == 51
