import random
from dataclasses import replace

import pytest

from dreaming.entities.wiki import Bid, with_room
from tests.dreaming.entities.wikis import source, wiki_of


def pages_in(folder):
    return [
        source(path.stem, path.read_text("utf-8"), id=str(path))
        for path in sorted(folder.rglob("*.md"))
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_ids_and_order_decide_nothing(corpora, seed):
    pages = pages_in(corpora / "imports/adr/nygard-govuk-aws")
    shuffled = random.Random(seed).sample(pages, len(pages))
    renumbered = [(replace(page, id=str(n)), body) for n, (page, body) in enumerate(shuffled)]

    one, other = (
        [(title, page.markdown) for title, page in wiki_of(*sources).items()]
        for sources in (pages, renumbered)
    )

    assert one == other
    assert {"Terraform", "Puppetmaster", "AWS"} <= dict(one).keys()


def test_a_large_wiki_gets_a_small_one_whose_quotations_all_hold(corpora):
    pages = pages_in(corpora / "imports/obsidian/help-en")

    wiki = wiki_of(*pages)

    assert {"Obsidian Sync", "Backlinks", "Core plugins"} <= wiki.keys()
    written = sum(len(page.markdown.encode()) for page in wiki.values())
    assert written < 0.15 * sum(page.size for page, _ in pages)
    for page in wiki.values():
        assert set(page.related) <= wiki.keys()
        for fact in page.entity.outline.facts:
            assert fact.passage.quote in " ".join(dict(pages)[fact.page].split())


@pytest.mark.parametrize(
    "body",
    ["", "[" * 50_000, "Redis " * 50_000, "> " * 5_000 + "Redis is deep.", "`` ``. * . _"],
    ids=range(5),
)
def test_an_odd_page_costs_the_others_nothing(body):
    assert list(wiki_of(body, "Redis stores carts.", "Redis needs memory.")) == ["Redis"]


def test_a_page_keeps_its_room_where_a_new_one_would_get_none():
    bids = {"best": Bid(9, 120_000, has_page=True), "last": Bid(1, 20_000, has_page=True)}

    assert with_room(bids, 1_000_000) == {"best", "last"}
    assert with_room(bids | {"last": Bid(1, 20_000, has_page=False)}, 1_000_000) == {"best"}
    assert with_room(bids, 900_000) == {"best"}
