"""In a space of many sources, where phrases recur by chance."""

import pytest

from tests.dreaming.entities.wikis import source, wiki_of

FILLER = [f"Lunch {number} is at noon." for number in range(300)]


def dwelling_on(name):
    """These sentences lean on their neighbours, so no page can quote them."""
    return f" It slows {name} down. So we watch {name} closely. This upsets {name} at night."


def test_a_name_that_pages_keep_coming_back_to_needs_less_said_of_it():
    bodies = [
        "Kestrel signs each invoice before the nightly export to the bank begins.",
        "Kestrel keeps its private keys in a sealed store on the billing hosts.",
        "Refunds above the daily limit wait until Kestrel has answered the call.",
    ]

    assert wiki_of(*bodies, *FILLER) == {}
    assert list(wiki_of(*(body + dwelling_on("Kestrel") for body in bodies), *FILLER)) == [
        "Kestrel"
    ]


def test_a_term_with_a_page_of_its_own_needs_only_to_be_taken_up():
    home = source(
        "Retry budget", "A retry budget is a cap on the calls that one client may repeat."
    )
    bodies = [
        "Each client of the ledger spends from a retry budget during an outage.",
        "Operators may raise a retry budget for one hour without any review.",
        "Alerts on a retry budget go to the team that owns the client.",
    ]

    assert list(wiki_of(home, *bodies, *FILLER)) == ["Retry budget"]


@pytest.mark.parametrize(
    "legend", ["TLS stands for TLS-enabled hosts.", "TLS means that it is on."]
)
def test_a_legend_is_no_fact(legend):
    bodies = ["TLS protects every call to the bank.", "TLS ends at the load balancer."]

    assert wiki_of(legend, *bodies)["TLS"].texts == sorted(bodies)


def test_a_sentence_with_no_full_stop_gets_one_before_its_year():
    dated = source("Plan", "Redis holds the invoices of every merchant", date="2021-03-04")

    page = wiki_of(dated, "Redis runs on two hosts.", "Redis is backed up hourly.")["Redis"]

    assert "of every merchant.[^" in page.markdown


@pytest.mark.parametrize("is_defined", [False, True])
def test_a_counted_noun_gets_a_page_only_with_a_definition(is_defined):
    uses = {
        "Writing a callback": "A callback receives the failed request and its number of attempts.",
        "Testing a callback": "A callback runs on the worker that noticed the expired session.",
        "Timing a callback": "A callback blocks each later event until its own work has ended.",
        "Terms": "A callback is a function that the queue calls when one job ends." * is_defined,
    }

    wiki = wiki_of(*(source(title, body) for title, body in uses.items()), *FILLER[:20])

    assert list(wiki) == ["Callback"] * is_defined


@pytest.mark.parametrize(("others", "titles"), [(10, []), (100, ["Kestrel"])])
def test_what_nearly_every_page_names_gets_no_page(others, titles):
    told = [
        "Kestrel is a service that signs each invoice before the nightly export begins.",
        "Kestrel keeps its private keys in a sealed store on the billing hosts.",
        "Kestrel has a limit of two seconds for each of its signatures.",
    ]

    assert list(wiki_of(*told, *[dwelling_on("Kestrel")] * 100, *FILLER[:others])) == titles
