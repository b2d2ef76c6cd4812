import pytest


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("# The *big* `run`\n\nText  \n\n", "The big `run`", "Text  \n\n"),
        ("Setext\n===\n\n    code\n", "Setext", "    code\n"),
        ("<!-- note -->\n# Title\nText", "Title", "<!-- note -->\nText"),
        ("![](logo.png)\n# Title\nText", "Title", "![](logo.png)\nText"),
        ("---\nTitle: Same\n---\n# Same\nText", "Same", "Text"),
        ("---\ntitle: 1.10\n---\n# Other\nText", "1.10", "# Other\nText"),
        ("# Title\na\u2028b\fc", "Title", "a\u2028b\fc"),
    ],
)
def test_the_title_leaves_the_body(read_one, text, title, body):
    note = read_one(text)
    assert (note.kind, note.status, note.title, note.body) == ("note", "accepted", title, body)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("```sh\n# comment\n```\n", "page"),
        ("Text first.\n\n# Later\n", "page"),
        ("#\nText", "page"),
        ("# Tool [![CI](ci.svg)](ci.md)\n", "Tool"),
        ('<h1 align="center">R&amp;D</h1>\n', "R&D"),
        (f"# {'x' * 600}\n", f"{'x' * 499}…"),
        ("---\nJust prose\n---\nText", "page"),
        ("---\nkey: never closed\n", "page"),
    ],
)
def test_the_body_keeps_what_a_title_cannot_hold(read_one, text, title):
    note = read_one(text)
    assert (note.title, note.body) == (title, text)


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("---\nSummary: Stated.\n---\nOther.", "Stated."),
        ("[![CI](a.svg)](b)\n\n<!-- c -->\n\n![d](e)\n\nIt *runs*\nwell. More.", "It runs well."),
        ("**Owner:** Platform\nDate: 2024-01-01\n\nIt runs.", "It runs."),
        ("See [[Pools|the pool]], e.g. in [v1.2](a.md).[^1] More.", "See the pool, e.g. in v1.2."),
        ("import Tabs from '@theme/Tabs';\n\n[Home](a.md) > [Ops](b.md)\n\nIt runs.", "It runs."),
        ("[[Daily.base]] `Not converted (base view)`\n\nIt runs.", "It runs."),
        ("`Not converted (template): {{stub}}`", ""),
        ("You need:\n\n- git\n- make\n", "You need: git; make"),
        ("先备份。再部署。", "先备份。"),
        ("\x1b[32mIt passed.\x1b[0m", "It passed."),
        ("```\nOnly code.\n```", ""),
    ],
)
def test_descriptions(read_one, text, description):
    assert read_one(text).description == description


@pytest.mark.parametrize(
    "frontmatter",
    [
        "---\ntags: [ops, 007, ops]\naliases:\n  - Run book\n---",
        "--- \nTags: ops, 007,\nAlias: Run book\n...",
        '\n---\nTAGS: "#ops #007"\naliases: [Run book, null]\n---',
        '+++\ntags = ["ops", "007"]\naliases = "Run book"\n+++',
    ],
)
def test_tags_and_aliases(read_one, frontmatter):
    note = read_one(f"{frontmatter}\nText")
    assert (note.tags, note.aliases) == (("ops", "007"), ("Run book",))
    assert (note.fields, note.body) == ({}, "Text")


def test_whatever_is_shortened_stays_whole_in_the_frontmatter(read_one):
    values = {
        "title": "t" * 501,
        "description": "d" * 1001,
        "tags": [f"t{number}" for number in range(101)],
        "aliases": ["a" * 501],
    }
    note = read_one("---\n" + "".join(f"{k}: {v}\n" for k, v in values.items()) + "---\n")
    lengths = list(map(len, (note.title, note.description, note.tags, note.aliases[0])))
    assert lengths == [500, 1000, 100, 500]
    assert note.fields == {"frontmatter": values}
