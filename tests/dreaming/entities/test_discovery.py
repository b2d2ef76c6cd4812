import pytest

from tests.dreaming.entities.wikis import source, wiki_of

FRAMES = [
    "{} handles the nightly settlement.",
    "Refunds wait until {} has answered.",
    "We restart {} after each upgrade.",
]


def discussing(name):
    return [frame.format(name) for frame in FRAMES]


@pytest.mark.parametrize(
    "name",
    ["Redis", "Ledger Service", "Stripe", "SQS", "gRPC", "Node.js", "C++", "GPT-4", "Zürich"],
)
def test_three_short_pages_give_a_name_its_page(name):
    wiki = wiki_of(*discussing(name))

    assert list(wiki) == [name]
    assert wiki[name].texts == sorted(discussing(name))


@pytest.mark.parametrize("name", ["settle_batch", "deploy.sh", "--dry-run", "flush()"])
def test_an_identifier_gets_a_page(name):
    assert list(wiki_of(*discussing(f"`{name}`"))) == [name]


@pytest.mark.parametrize("name", ["Redis", "Celery", "Ledger Service", "The Ledger Service"])
def test_a_name_that_only_ever_opens_sentences_is_found(name):
    wiki = wiki_of(
        f"{name} stores balances.", f"{name} runs on two hosts.", f"{name} is backed up hourly."
    )

    assert list(wiki) == [name.removeprefix("The ")]


@pytest.mark.parametrize("word", ["Overview", "Context", "Monday", "Getting Started", "API"])
def test_generic_names_get_no_page(word):
    home = source(word, "Nothing much.")

    assert wiki_of(home, *discussing(word)) == {}


def test_ordinary_words_that_open_sentences_get_no_page():
    bodies = ["Deployments are slow.", "Deployments need a review.", "Deployments stop at noon."]

    assert wiki_of(*bodies) == {}


def test_one_source_is_not_enough_however_much_it_says():
    assert wiki_of(" ".join(discussing("Redis")), "Lunch is at noon.") == {}


def test_sections_of_one_file_are_one_source():
    sections = [
        source(f"Rule {number}", body, origin="AGENTS.md")
        for number, body in enumerate(discussing("Redis"))
    ]

    assert wiki_of(*sections) == {}


@pytest.mark.parametrize("title", ["Connection pool", "Ledger", "Billing"])
def test_a_title_that_two_other_pages_discuss_gets_a_page(title):
    home = source(title, "Owned by the platform team.")
    bodies = [frame.format(f"the {title.lower()}") for frame in FRAMES[1:]]

    assert wiki_of(home, *bodies)[title].entity.candidate.homes == [home[0]]
    assert wiki_of(home, bodies[0]) == {}


def test_an_alias_counts_for_its_page():
    home = source("Ledger Service", "", aliases=("bookkeeper",))

    wiki = wiki_of(home, "The bookkeeper closes each day.", "Refunds go to Ledger Service first.")

    assert wiki["Ledger Service"].entity.aliases == ["bookkeeper"]


def test_a_title_in_a_script_without_spaces_is_found():
    home = source("账本服务", "")

    assert list(wiki_of(home, "账本服务记录每一笔付款。", "退款先经过账本服务。")) == ["账本服务"]


def test_a_term_that_pages_link_by_gets_a_page():
    wiki = wiki_of(
        "A [retry budget](limits.md) caps how often one call is repeated.",
        "Each client has its own [retry budget](../limits.md) for the day.",
    )

    assert list(wiki) == ["Retry budget"]


def test_case_plural_and_hyphen_make_aliases():
    home = source("Feature flag", "")

    wiki = wiki_of(home, "Feature flags expire in a month.", "Name each feature-flag by its team.")

    assert list(wiki) == ["Feature flag"]
    assert wiki["Feature flag"].entity.aliases == ["Feature flags", "feature-flag"]


def test_an_acronym_and_its_long_form_are_one_thing():
    wiki = wiki_of(
        "Images come from the Content Delivery Network (CDN) in every region.",
        "The CDN keeps a file for one day.",
        "Purging the CDN takes ten minutes.",
    )

    assert {title: page.entity.aliases for title, page in wiki.items()} == {
        "CDN": ["Content Delivery Network"]
    }


def test_a_name_is_told_from_the_word_that_it_is_spelt_like():
    wiki = wiki_of(*discussing("Puppet"), "The children made a puppet from a sock.")

    assert wiki["Puppet"].texts == sorted(discussing("Puppet"))


def test_the_longest_name_wins():
    wiki = wiki_of(*discussing("Redis Sentinel"), "Redis stores sessions.", "Redis needs memory.")

    assert wiki["Redis"].texts == ["Redis needs memory.", "Redis stores sessions."]
