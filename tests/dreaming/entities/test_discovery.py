import pytest

from dreaming.entities.sources import SourcePage

FRAMES = [
    "{} handles the nightly settlement.",
    "Refunds wait until {} has answered.",
    "We restart {} after each upgrade.",
]


def discussing(name):
    return [frame.format(name) for frame in FRAMES]


def texts(page):
    return [statement.sentence.text for statement in page.entity.statements]


@pytest.mark.parametrize(
    "name",
    ["Redis", "Ledger Service", "Stripe", "SQS", "gRPC", "Node.js", "C++", "GPT-4", "Zürich"],
)
def test_three_short_pages_give_a_name_its_page(wiki_of, name):
    wiki = wiki_of(*discussing(name))

    assert list(wiki) == [name]
    assert sorted(texts(wiki[name])) == sorted(discussing(name))


@pytest.mark.parametrize("name", ["settle_batch", "deploy.sh", "--dry-run", "flush()"])
def test_an_identifier_gets_a_page(wiki_of, name):
    assert list(wiki_of(*discussing(f"`{name}`"))) == [name]


@pytest.mark.parametrize("name", ["Redis", "Celery", "Ledger Service", "The Ledger Service"])
def test_a_name_that_only_ever_opens_sentences_is_found(wiki_of, name):
    wiki = wiki_of(
        f"{name} stores balances.", f"{name} runs on two hosts.", f"{name} is backed up hourly."
    )

    assert list(wiki) == [name.removeprefix("The ")]


@pytest.mark.parametrize("word", ["Overview", "Context", "Monday", "Getting Started", "API"])
def test_generic_names_get_no_page(wiki_of, word):
    home = SourcePage(id="home", title=word, body="Nothing much.")

    assert wiki_of(home, *discussing(word)) == {}


def test_ordinary_words_that_open_sentences_get_no_page(wiki_of):
    bodies = ["Deployments are slow.", "Deployments need a review.", "Deployments stop at noon."]

    assert wiki_of(*bodies) == {}


def test_one_source_is_not_enough_however_much_it_says(wiki_of):
    assert wiki_of(" ".join(discussing("Redis")), "Lunch is at noon.") == {}


def test_sections_of_one_file_are_one_source(wiki_of):
    sections = [
        SourcePage(id=body, title=f"Rule {number}", body=body, origin="AGENTS.md")
        for number, body in enumerate(discussing("Redis"))
    ]

    assert wiki_of(*sections) == {}


@pytest.mark.parametrize("title", ["Connection pool", "Ledger", "Billing"])
def test_a_title_that_two_other_pages_discuss_gets_a_page(wiki_of, title):
    home = SourcePage(id="home", title=title, body="Owned by the platform team.")
    bodies = [frame.format(f"the {title.lower()}") for frame in FRAMES[1:]]

    assert wiki_of(home, *bodies)[title].entity.homes == (home,)
    assert wiki_of(home, bodies[0]) == {}


def test_an_alias_counts_for_its_page(wiki_of):
    home = SourcePage(id="home", title="Ledger Service", body="", aliases=("bookkeeper",))

    wiki = wiki_of(home, "The bookkeeper closes each day.", "Refunds go to Ledger Service first.")

    assert wiki["Ledger Service"].entity.aliases == ("bookkeeper",)


def test_a_title_in_a_script_without_spaces_is_found(wiki_of):
    home = SourcePage(id="home", title="账本服务", body="")

    assert list(wiki_of(home, "账本服务记录每一笔付款。", "退款先经过账本服务。")) == ["账本服务"]


def test_a_term_that_pages_link_by_gets_a_page(wiki_of):
    wiki = wiki_of(
        "A [retry budget](limits.md) caps how often one call is repeated.",
        "Each client has its own [retry budget](../limits.md) for the day.",
    )

    assert list(wiki) == ["Retry budget"]


def test_case_plural_and_hyphen_make_aliases(wiki_of):
    home = SourcePage(id="home", title="Feature flag", body="")

    wiki = wiki_of(home, "Feature flags expire in a month.", "Name each feature-flag by its team.")

    assert list(wiki) == ["Feature flag"]
    assert wiki["Feature flag"].entity.aliases == ("Feature flags", "feature-flag")


def test_an_acronym_and_its_long_form_are_one_thing(wiki_of):
    wiki = wiki_of(
        "Images come from the Content Delivery Network (CDN) in every region.",
        "The CDN keeps a file for one day.",
        "Purging the CDN takes ten minutes.",
    )

    assert {title: page.entity.aliases for title, page in wiki.items()} == {
        "CDN": ("Content Delivery Network",)
    }


def test_a_name_is_told_from_the_word_that_it_is_spelt_like(wiki_of):
    wiki = wiki_of(*discussing("Puppet"), "The children made a puppet from a sock.")

    assert sorted(texts(wiki["Puppet"])) == sorted(discussing("Puppet"))


def test_the_longest_name_wins(wiki_of):
    wiki = wiki_of(*discussing("Redis Sentinel"), "Redis stores sessions.", "Redis needs memory.")

    assert sorted(texts(wiki["Redis"])) == ["Redis needs memory.", "Redis stores sessions."]
