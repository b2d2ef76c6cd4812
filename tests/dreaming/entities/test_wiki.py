import random
from dataclasses import replace

import pytest

from dreaming.entities.sources import SourcePage


def pages_in(folder):
    return [
        SourcePage(id=str(path), title=path.stem, body=path.read_text("utf-8"))
        for path in sorted(folder.rglob("*.md"))
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_ids_and_order_decide_nothing(corpora, wiki_of, markdown_of, seed):
    pages = pages_in(corpora / "imports/adr/nygard-govuk-aws")
    shuffled = random.Random(seed).sample(pages, len(pages))
    renumbered = [replace(page, id=str(number)) for number, page in enumerate(shuffled)]

    one, other = (
        [(title, markdown_of(page)) for title, page in wiki_of(*sources).items()]
        for sources in (pages, renumbered)
    )

    assert one == other
    assert {"Terraform", "Puppetmaster", "RDS"} <= dict(one).keys()


def test_a_large_wiki_gets_a_small_one_whose_quotations_all_hold(corpora, wiki_of, markdown_of):
    pages = pages_in(corpora / "imports/obsidian/help-en")

    wiki = wiki_of(*pages)

    assert {"Obsidian Sync", "Backlinks", "Command palette"} <= wiki.keys()
    written = sum(len(markdown_of(page).encode()) for page in wiki.values())
    assert written < 0.15 * sum(len(page.body.encode()) for page in pages)
    for page in wiki.values():
        assert {other.title for other in page.related} <= wiki.keys()
        for statement in page.entity.statements:
            assert statement.sentence.quote in " ".join(statement.sentence.page.body.split())


@pytest.mark.parametrize(
    "body",
    ["", "[" * 50_000, "Redis " * 50_000, "> " * 5_000 + "Redis is deep.", "`` ``. * . _"],
    ids=range(5),
)
def test_an_odd_page_costs_the_others_nothing(wiki_of, body):
    assert list(wiki_of(body, "Redis stores carts.", "Redis needs memory.")) == ["Redis"]
