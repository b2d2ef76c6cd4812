import re

import pytest

from kb.markup.entity_mentions import EntityNames, NamedEntity
from kb.markup.render import Destination, Surroundings, render

NAMES = EntityNames(
    [
        NamedEntity("/p/redis", ("Redis",)),
        NamedEntity("/p/sentinel", ("Redis Sentinel", "sentinels")),
        NamedEntity("/p/puppet", ("Puppet",)),
        NamedEntity("/p/with", ("with",), is_code_only=True),
        NamedEntity("/p/ledger", ("账本",)),
    ]
)


def mentions(body, **more):
    html = render(body, Surroundings(entities=NAMES, **more)).html
    return re.findall(r'<a class="entity-link" href="/p/(\w+)"[^>]*>(.*?)</a>', html)


@pytest.mark.parametrize(
    ("body", "linked"),
    [
        ("Redis & Redis.\n\nRedis", [("redis", "Redis")]),
        ("redis sentinel, sentinels, Redis", [("sentinel", "redis sentinel"), ("redis", "Redis")]),
        ("A puppet with `with`.", [("with", "<code>with</code>")]),
        ("退款经过账本服务", [("ledger", "账本")]),
        ("Redistribute Redis.conf, my-Redis and Redis-like things", []),
        ("# Redis\n\n```\nRedis\n```", []),
        ('[Redis](https://example.com) and <a href="https://example.com">Puppet</a>', []),
    ],
)
def test_only_the_first_mention_in_prose_is_linked(body, linked):
    assert mentions(body) == linked


def test_what_the_page_links_or_is_gets_no_mention():
    destinations = {"name:store": Destination("/p/redis", "Redis")}

    assert (
        mentions("Redis, Puppet, [[store]]", destinations=destinations, own_url="/p/puppet") == []
    )


def test_the_text_around_a_mention_stays_text():
    html = render(r"\<b>Redis\</b> &amp;", Surroundings(entities=NAMES)).html

    assert re.sub("</?a[^>]*>", "", html) == "<p>&lt;b&gt;Redis&lt;/b&gt; &amp;</p>\n"
