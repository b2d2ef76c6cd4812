import json

import pytest

from ingest.documents import AttachedFile
from ingest.readers.obsidian.detection import is_vault
from kb.models import Artifact
from tests.ingest.readers.files import MemoryFiles, files_at
from tests.ingest.readers.reading import read_source

VAULT = {
    ".obsidian/app.json": "{}",
    "Plan.md": "Intro. ^one\n\n## Steps\n\nGo.\n\n## Other\n\n| a |\n|---|\n\n^two",
    "a/Twin.md": "A",
    "b/c/Twin.md": "B",
    "files/Photo.PNG": b"\x89PNG\0",
    "Books.base": "views: []",
}


def note(text, path="b/Note.md", **more):
    return read_source(VAULT | {path: text} | more).pages[path]


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ({"A b.md": "[[c]]", "x/C.md": "Text"}, True),
        ({"a.md": "# A\n![[b.png]]", "b.png": ""}, True),
        ({"a.md": "# A\n[[b]]", "b.md": "# B"}, False),
        ({"a.md": "`[[b]]`", "b.md": "Text"}, False),
        (
            {"Home.md": "[[Setup]] [[the guide|User Guide]]", "Setup.md": "", "User-Guide.md": ""},
            False,
        ),
        ({"a.md": "[[b]]", "b.md": "", "_Sidebar.md": ""}, False),
    ],
)
def test_a_vault_is_known_without_its_settings(contents, expected):
    assert is_vault(MemoryFiles(contents)) == expected


def test_links_resolve_by_name_or_path_in_any_case():
    links = "[[plan#Steps|x]] [[Twin]] [[A/twin.md]] ![[photo.png|9]] [p](Plan) [[../Plan]] [[No]]"

    assert note(f"{links} [[Books.base]] [bad](%ff%fe.md)").targets == {
        "plan": "Plan.md",
        "Twin": "b/c/Twin.md",
        "A/twin.md": "a/Twin.md",
        "photo.png": "files/Photo.PNG",
        "Plan": "Plan.md",
        "../Plan": "Plan.md",
        "Books.base": "Books.base",
    }


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        (
            "A ==b== a == b https://a.example/?q==x==",
            "A <mark>b</mark> a == b https://a.example/?q==x==",
        ),
        ("A %%one\n\n[[two]] -->%%", "A <!-- one [[two]] - -> -->"),
        ("%%a%% *b*", "<span><!-- a --></span> *b*"),
        ("Said. ^Ab-1", 'Said. <a id="ab-1"></a>'),
        ("So.^[See [[Plan]].]", "So.[^inline-1]\n\n[^inline-1]: See [[Plan]].\n"),
        ("One\nTwo\n\n> [!tip]- Title\n> Text", "One  \nTwo\n\n> [!tip]- Title\n> Text"),
        ("---\nyear: 1982\n---\nText", "Text"),
        (
            "---\ncast: [A*, B]\n---\n",
            "| Property | Value |\n| --- | --- |\n| cast | A\\*, B |\n\n",
        ),
        ("$$\na_1\n$$", "```math\na_1\n```"),
        ("![[Plan#Steps]]", "> [!quote] [[Plan#Steps]]\n>\n> Go.\n"),
        ("![[Plan#^one]]", "> [!quote] [[Plan#^one]]\n>\n> Intro.\n"),
        ("![[Plan#^two]]", "> [!quote] [[Plan#^two]]\n>\n> | a |\n> |---|\n"),
        ("![[Note]]", "> [!quote] [[Note]]\n>\n> ![[Note]]\n"),
        ("![[Books.base#All]]", "[[Books.base#All]] `Not converted (base view)`"),
        (
            "```dataview\nLIST\n```",
            "> [!note] Not converted: dataview block\n> ```\n> LIST\n> ```\n",
        ),
        ("`==a== %%b%%`\n\n```\n![[Plan]]\nx ^id\n```",) * 2,
        ("| a |\n|---|\n| [x] `a\\|b` [[Plan\\|c]] |",) * 2,
    ],
)
def test_each_construct_has_its_markdown(source, markdown):
    assert note(source).body == markdown


def test_strict_line_breaks_are_left_as_they_are():
    settings = {".obsidian/app.json": '{"strictLineBreaks": true}'}

    assert note("One\nTwo", **settings).body == "One\nTwo"


def test_tags_and_links_come_from_properties_and_text():
    page = note(
        '---\ntags: [Work]\naliases: Memo\nproject: "[[Plan]]"\n---\n'
        "#work #a/b #123 x#y `#code` %% #hidden %% [[Plan #z]]\n## Heading"
    )

    assert (page.tags, page.aliases) == (("Work", "a/b"), ("Memo",))
    assert page.body.startswith("| Property | Value |\n| --- | --- |\n| project | [[Plan]] |\n\n#")
    assert page.targets == {"Plan": "Plan.md", "Plan #z": "Plan.md"}


@pytest.mark.parametrize(
    ("path", "text", "title", "body"),
    [
        ("Monday.md", "# Agenda\n", "Monday", "# Agenda\n"),
        ("Monday.md", "# Monday\nText", "Monday", "Text"),
        ("weekly-notes.md", "# Weekly\nText", "Weekly", "Text"),
        ("2024-01-05.md", "# Friday", "2024-01-05", "# Friday"),
        ("Empty.md", "", "Empty", ""),
    ],
)
def test_a_note_is_titled_by_its_file(path, text, title, body):
    assert (note(text, path).title, note(text, path).body) == (title, body)


def test_a_canvas_becomes_a_page_and_a_broken_one_is_skipped():
    cards = [
        {"id": "f", "type": "file", "file": "a/Twin.md", "x": 10, "y": 110},
        {"id": "t", "type": "text", "text": "Idea", "x": 0, "y": 0},
        {"id": "g", "type": "group", "label": "Later", "x": 0, "y": 100, "width": 99, "height": 99},
    ]
    canvas = {"nodes": cards, "edges": [{"fromNode": "t", "toNode": "f", "label": "needs"}]}

    result = read_source(VAULT | {"Map.canvas": json.dumps(canvas), "Bad.canvas": "{"})

    body = result.pages["Map.canvas"].body
    assert body.startswith("Idea\n\n## Later\n\n> [!quote] [[a/Twin.md]]\n>\n> A\n")
    assert body.endswith("## Connections\n\n- Idea → [[a/Twin.md]]: needs\n")
    assert "not valid JSON" in result.skipped["Bad.canvas"]
    assert result.evidence.keys() == {"Books.base"}
    assert [i.path for i in result.items if isinstance(i, AttachedFile)] == ["files/Photo.PNG"]


def test_awkward_names_each_get_their_page_and_their_links(import_files):
    names = ["ITEM", "Item", "My note #2", "L" * 240]
    index = " ".join(f"[[{name}]]" for name in names[1:]) + " ![[ITEM.png]]"

    import_files({f"{name}.md": name for name in names} | {"Start.md": index, "ITEM.png": b"\0"})

    links = Artifact.objects.get(title="Start").head.links.exclude(target=None).order_by("pk")
    assert [link.target.body for link in links] == names[1:]
    assert Artifact.objects.filter(title__iexact="item").count() == 2


def test_a_real_vault(corpora):
    result = read_source(files_at(corpora / "imports/obsidian/kepano"))

    assert (result.format, len(result.pages), len(result.evidence)) == ("obsidian", 103, 30)
