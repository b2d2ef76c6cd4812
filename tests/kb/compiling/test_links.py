import random

import pytest

from kb.compiling.links import Destination, with_portable_links
from kb.compiling.structure import fitted
from tests.compiled_files import addresses_in, headings_in

DESTINATIONS = {
    "name:pool": Destination("pool.md", "Pool"),
    "path:p.md": Destination("pool.md", "Pool"),
    "page:abc": Destination("pool.md", "Pool"),
    "path:a.png": Destination("files/a.png", "a.png", is_image=True),
    "name:a.png": Destination("files/a.png", "a.png", is_image=True),
    "path:src/db.py": Destination(repository_path="src/db.py"),
}


def portable(body):
    def locate(target):
        return DESTINATIONS.get(target.key, Destination())

    return with_portable_links(body, locate=locate, footnote_prefix="rule").rstrip()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("See [[Pool]] and [[pool|it]].", "See [Pool](pool.md) and [it](pool.md)."),
        ("[[page:abc]], [[page:xyz]]", "[Pool](pool.md), a wiki page"),
        ("[[Gone]] and [*this*](gone.md)", "Gone and *this*"),
        ("[the code](src/db.py)", "the code (`src/db.py`)"),
        ("[`src/db.py`](src/db.py)", "`src/db.py`"),
        ("[a page](/s/payments/search) [top](#top) []()", "a page top"),
        ("![x](a.png) ![[a.png]] ![y](b.png)", "![x](files/a.png) ![a.png](files/a.png) y"),
        ("[![x](a.png)](p.md)", "[![x](files/a.png)](pool.md)"),
        ("[a][1], [b], [c]\n\n[1]: p.md\n[b]: no.md", "[a](pool.md), b, [c]"),
        ("[a]\n\n[a]: https://example.com/(b)", "[a](<https://example.com/(b)>)"),
        ("> - a [long\n>   label](p.md) b", "> - a [long\n>   label](pool.md) b"),
        ("- [x] [x](p.md)\r\n\t[[Pool]]\r\n", "- [x] [x](pool.md)\n\t[Pool](pool.md)"),
        ("a|b\n-|-\n[[Pool\\|x]]|[[Pool\\|x]]", "a|b\n-|-\n[x](pool.md)|[x](pool.md)"),
        ("`[[Pool]]` [[Pool]]", "`[[Pool]]` [Pool](pool.md)"),
        ('<a href="p.md">a</a> <a href=no>b</a>', '<a href="pool.md">a</a> <a>b</a>'),
        ('<p>\n<img alt="Map" src="no.png">\n</p>', "<p>\n<span>Map</span>\n</p>"),
        ('A[^1]\n\n[^1]: [[Pool]] "40"', 'A[^rule.1]\n\n[^rule.1]: [Pool](pool.md) "40"'),
        ("[# Not a heading](no.md)", "\\# Not a heading"),
        ("[[a](no.md)](other.md)", "[a\\](other.md)"),
        ("Read @docs/a.md or **@b**", "Read \\@docs/a.md or **\\@b**"),
        ("A stray <!-- here", "A stray &lt;!-- here"),
    ],
)
def test_it_rewrites(body, expected):
    assert portable(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        "```\n[[Pool]] [a](no.md) @file\n```",
        "    [[Pool]] @file",
        "`@file` \\[a](no.md) \\@file",
        '[a](https://example.com "Title") <https://example.com/@a> ops@example.com 2 @ 3',
        "items[0] and [brackets]",
    ],
)
def test_it_leaves_alone(body):
    assert portable(body) == body


def test_no_mixture_of_syntax_leaves_a_dead_link_or_swallows_what_follows():
    parts = [
        *("[[Pool]]", "[[Gone]]", "[a](p.md)", "[b](no.md)", "![c](no.png)", "[r]", "[^1]", "@f"),
        *("\n", "\n", "\n\n", "\n> ", "\n- ", "\n  ", "\n\t", "\n# ", "\n===", "\n[r]: no.md\n"),
        *("\n[^1]: ", "\n```", "\n~~~", "`", "<!--", "-->", "<pre>", "<?", " ", "x", "*", "!"),
        *("[", "]", "(no.md)", "](no.md)", "|", "\n|-|-|\n", "\\"),
    ]
    generator = random.Random(7)
    for _ in range(1500):
        body = "".join(generator.choices(parts, k=generator.randint(1, 12)))
        text = fitted(portable(body), title="Rule", level=3) + "\n\n## Next\n"

        assert set(addresses_in(text)) <= {"pool.md"}, body
        assert [h for h in headings_in(text) if h[0] < "h4"] == [("h2", "Next")], body
