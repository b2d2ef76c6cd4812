import pytest

from dreaming.entities.wishes import read_brief
from tests.dreaming.entities.wikis import source, wiki_of

SUPPORT = ["Redis stores the sessions.", "Workers read their queue from Redis."]


def texts(wiki):
    return wiki["Redis"].texts


@pytest.mark.parametrize(
    "body",
    [
        "This means Redis must be restarted.",
        "However, Redis loses data when it is full.",
        "For example, Redis evicts old keys.",
        "When it fails, Redis takes over.",
        "Redis is shown in the diagram below.",
        "Redis is the harder case.",
        "Redis handles this.",
        "We agree with [Redis costs more than it gives us](cost.md) on most of the figures.",
        "Redis needs the following settings:",
        "Is Redis the right choice for queues?",
        "Commands for Redis.",
        "A list of the Redis hosts that are watched.",
        "## Redis holds the locks.",
        "```\nRedis holds the locks.\n```",
        "| Store | Use |\n|---|---|\n| Redis | Redis holds the locks. |",
        "- [Redis tuning](tuning.md) — explains how Redis uses memory.",
        "See [the runbook](runbook.md) when Redis is down.",
        "Redis ~~holds the locks~~ is gone.",
        "<!-- Redis holds the locks. -->",
        'Locks are held.[^1]\n\n[^1]: [[Locks]] "Redis holds the locks."',
        "Locks are held.[^1]\n\n[^1]: Redis holds the locks.",
        "> Redis holds\n> the locks.",
    ],
)
def test_what_makes_no_sense_alone_is_left_out(body):
    assert texts(wiki_of(*SUPPORT, body)) == SUPPORT


@pytest.mark.parametrize(
    ("body", "quote"),
    [
        ("Redis holds\r\nthe locks.\r\n", "Redis holds the locks."),
        ("\ufeffRedis holds the locks.", "Redis holds the locks."),
        ("- **Redis** holds all\n  the locks", "**Redis** holds all the locks"),
        ("> [!note] Locks\n> Redis holds the locks.", "Redis holds the locks."),
        ("Redis holds the locks.[^a] Lunch is at noon.\n\n[^a]: Mostly.", "Redis holds the locks."),
        ("Never run a flush on Redis.", "Never run a flush on Redis."),
    ],
)
def test_a_quotation_is_the_source_text(body, quote):
    facts = wiki_of(*SUPPORT, body)["Redis"].entity.outline.facts

    assert {s.passage.quote for s in facts} - set(SUPPORT) == {quote}


def test_the_page_leads_with_what_the_thing_is():
    wiki = wiki_of(*SUPPORT, "We run many things. Redis is an in-memory store for small values.")

    assert wiki["Redis"].entity.outline.lead.text == "Redis is an in-memory store for small values."


def test_boilerplate_is_neither_quoted_nor_an_entity():
    footer = "\n\nAcme Corp keeps a copy of every page in Redis."

    wiki = wiki_of(*(body + footer for body in [*SUPPORT, "Lunch is at noon."]))

    assert list(wiki) == ["Redis"]
    assert texts(wiki) == SUPPORT


def test_a_near_duplicate_is_dropped_but_a_disagreement_is_not():
    wiki = wiki_of(
        "Redis allows 40 open connections per worker.",
        "Redis allows only 40 open connections per worker.",
        "Redis allows 80 open connections per worker.",
    )

    assert sorted(text.split()[-5] for text in texts(wiki)) == ["40", "80"]


def test_facts_are_capped_and_spread_over_sources():
    things = ["carts", "locks", "tokens", "scores", "quotas", "drafts", "prices", "routes"]
    talkative = " ".join(f"Redis keeps {thing}." for thing in things)
    others = [f"Without Redis the {thing} vanish." for thing in things]

    facts = wiki_of(talkative, *others)["Redis"].entity.outline.facts

    assert len(facts) <= 8
    assert 1 <= sum(s.page.title == "Note 1" for s in facts) <= 3
    assert len({s.page for s in facts}) >= 3


def test_a_superseded_statement_is_marked_and_comes_last():
    old = source("Old", "Redis is a primary database.", superseded=True)

    page = wiki_of(old, *SUPPORT)["Redis"]

    assert page.entity.outline.lead is None
    assert "- Redis is a primary database.[^3] *(superseded)*\n" in page.markdown


def test_facts_are_grouped_by_what_they_say():
    page = wiki_of(
        *SUPPORT,
        "Redis must run on its own host.",
        "Redis cannot survive a full disk.",
        "Redis answers within a millisecond.",
    )["Redis"]

    groups = {
        name: sorted(f.text for f in facts) for name, facts in page.entity.outline.groups.items()
    }
    assert groups == {
        "Facts": ["Redis answers within a millisecond.", SUPPORT[0]],
        "Rules and advice": ["Redis must run on its own host."],
        "Limits and problems": ["Redis cannot survive a full disk."],
        "Where it comes up": [SUPPORT[1]],
    }


def test_decisions_and_the_timeline_give_their_dates():
    record = "## Context\n\nCarts are slow.\n\n## Decision\n\nWe will keep all carts in Redis."
    markdown = wiki_of(
        source("Faster carts", record, kind="decision", date="2021-03-04", standing="accepted"),
        source("Moving Redis", "Two hosts were replaced in one night.", date="2023-05-06"),
        "Redis replaced the old cache in 2019.",
    )["Redis"].markdown

    assert markdown.startswith(
        "## Decisions\n\n"
        "- **2021-03-04** · [[Faster carts]] *(accepted)*\n"
        "  - We will keep all carts in Redis.[^1]\n\n"
        "## Timeline\n\n"
        "- **2019** · [[Note 3]]\n"
        "  - Redis replaced the old cache in 2019.[^2]\n"
        "- **2023-05-06** · [[Moving Redis]]\n"
        "  - Two hosts were replaced in one night.[^3]\n"
    )


@pytest.mark.parametrize(
    ("one", "other", "disagree"),
    [
        ("Redis keeps a key for 30 days.", "Redis keeps keys for seven days.", True),
        ("Redis writes carts to disk.", "Redis does not write carts to disk.", True),
        ("Redis keeps a key for 7 days.", "Redis keeps a key for seven days.", False),
        ("Redis keeps carts for 30 days.", "Redis keeps locks for 7 days.", False),
        ("Redis runs well on Debian 11 hosts.", "Redis runs well on Debian 12 hosts.", False),
    ],
)
def test_sources_disagree_on_a_quantity_or_a_not(one, other, disagree):
    assert (
        "## Where sources disagree" in wiki_of(one, other, *SUPPORT)["Redis"].markdown
    ) == disagree


def test_the_briefs_words_decide_which_facts_come_first():
    bodies = ["Redis holds all the shopping carts.", "Redis makes refunds wait a minute."]

    for topic, first in zip(["carts", "refunds"], bodies, strict=True):
        page = wiki_of(*bodies, brief=read_brief(f"We care about {topic}."))["Redis"]
        assert page.entity.outline.facts[0].text == first


@pytest.mark.parametrize(
    "definition",
    [
        "Acme's error budget is a cap on the calls that one client may repeat.",
        "In the ledger, an error budget is a cap on the calls that one client may repeat.",
    ],
)
def test_a_definition_may_follow_an_owner_or_a_setting(definition):
    others = ["Alerts on an error budget wake nobody.", "Operators may raise an error budget."]

    page = wiki_of(definition, *others, pinned={"errorbudget": "error budget"})["Error budget"]

    assert page.entity.outline.lead.text == definition
