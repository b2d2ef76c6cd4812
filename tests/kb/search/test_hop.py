import pytest

from kb.search.names import proper_names
from kb.search.query import Method

QUESTION = "Who is on call for the service behind Checkout?"


@pytest.fixture(autouse=True)
def distractions(make_page):
    for number in range(8):
        make_page(f"Rota {number}", "Who is on call for each service, and behind on it.")


def test_a_page_that_the_best_one_names_is_lifted(make_page, find, titles):
    make_page("Checkout", "It sends each order to Ledgerline.")
    make_page("Ledgerline", "Priya carries the pager.")

    assert "Ledgerline" not in titles(QUESTION, method=Method.KEYWORD)
    assert [(hit.title, hit.reasons) for hit in find(QUESTION, limit=2)] == [
        ("Checkout", ["the query names it", "some of the words"]),
        ("Ledgerline", ["named in “Checkout”"]),
    ]


def test_a_rare_name_joins_two_pages(make_page, find):
    make_page("Checkout", "It sends each order to Ledgerline.")
    make_page("Pagers", "For Ledgerline, call Priya.")
    reasons = {hit.title: hit.reasons for hit in find(QUESTION, limit=3)}
    assert reasons["Pagers"][-1] == "shares “Ledgerline” with “Checkout”"


def test_an_entity_joins_pages_that_call_it_by_different_names(make_page, titles):
    make_page("Checkout", "It sends each order to Ledgerline.")
    make_page("Pagers", "Priya has the one for the books daemon.")
    assert "Pagers" not in titles(QUESTION, limit=20) + titles("Ledgerline")

    make_page("Ledgerline", "Keeps accounts.", kind="entity", aliases=["books daemon"])
    assert "Pagers" in titles(QUESTION, limit=20)
    assert "Pagers" in titles("Ledgerline")


def test_the_hop_keeps_to_the_filters_and_to_what_an_agent_may_read(
    make_page, edit_page, titles, editor, agent
):
    checkout = make_page("Checkout", "It takes orders.", approve=True)
    edit_page(checkout, actor=editor, body="It sends each order to Ledgerline.")
    make_page("Ledgerline", "Priya carries the pager.", tags=["finance"])

    assert "Ledgerline" in titles(QUESTION)
    assert "Ledgerline" not in titles(f"{QUESTION} -tag:finance")
    assert "Ledgerline" not in titles(QUESTION, actor=agent)


def test_names_are_capitalised_runs_and_identifiers():
    text = "Then we asked the Bank of Spain about pool_size. Later, The Hague said no to the API."
    assert proper_names(text) == ["Bank of Spain", "pool_size", "Hague", "API"]
