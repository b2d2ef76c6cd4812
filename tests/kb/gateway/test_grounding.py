import pytest

from kb.gateway.entailment import Fault
from kb.gateway.grounding import SourceText, ground

PAGE = """The pool holds 40 connections and is not shared. We never retry webhooks in the request.
Store money as integers, not floats. A job waits for three minutes, then calls `ledger.flush`.
Workers must not
  restart the database by hand.
连接池不支持事务。"""
POOL = "The pool holds 40 connections"
RETRY = "retry webhooks in the request"


def check(text, quote, source=1):
    sources = [SourceText(PAGE, subject="Incident 12: Checkout")]
    kept, faults = ground([{"source": source, "quote": quote, "text": text}], sources)
    return kept[0] if kept else faults[0]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("The pool holds 40 connections.", POOL),
        ("Checkout’s pool holds 40 connections.", POOL),
        ("In Incident 12, the pool was holding 40 connections.", POOL),
        ("The pool isn't shared.", "is not shared"),
        ("No, webhooks are never retried in the request.", RETRY),
        ("Money is stored as integers rather than floats.", "Store money as integers"),
        ("Jobs wait 3 minutes before calling ledger.flush.", "then calls ledger.flush"),
        ("连接池不支持事务。", "不支持事务"),
    ],
)
def test_a_faithful_sentence_is_kept(text, quote):
    assert check(text, quote).text == text


@pytest.mark.parametrize(
    ("text", "quote", "fault"),
    [
        ("The pool holds 50 connections.", "The pool holds 50 connections", Fault.NO_QUOTATION),
        ("The pool holds 40 connections.", "", Fault.NO_QUOTATION),
        ("The pool holds 40 connections.", "pool", Fault.NO_QUOTATION),
        ("The pool holds 400 connections.", POOL, Fault.NUMBER),
        ("The pool holds fifty connections.", POOL, Fault.NUMBER),
        ("The pool holds 12 connections.", POOL, Fault.NUMBER),
        ("A job waits for three hours, then calls ledger.flush.", "A job waits", Fault.NUMBER),
        ("Redis holds 40 pool connections.", POOL, Fault.NAME),
        ("The pool holds 40 connections at evil.example/pool.", POOL, Fault.NAME),
        ("A job waits three minutes, then calls ledger.drop.", "A job waits", Fault.NAME),
        ("The pool does not hold 40 connections.", POOL, Fault.NEGATION),
        ("The pool is shared.", POOL, Fault.NEGATION),
        ("We retry webhooks in the request.", RETRY, Fault.NEGATION),
        ("Store money as floats, not integers.", "Store money as", Fault.NEGATION),
        ("Restart the database by hand.", "restart the database by hand", Fault.NEGATION),
        ("连接池支持事务。", "支持事务", Fault.NEGATION),
        ("The pool leaks connections under heavy load.", POOL, Fault.OVERLAP),
        ("Yes.", POOL, Fault.LENGTH),
        ("The pool holds 40 connections, " * 10, POOL, Fault.LENGTH),
    ],
)
def test_a_sentence_that_its_quotation_does_not_carry_is_dropped(text, quote, fault):
    assert check(text, quote) == fault


@pytest.mark.parametrize("source", [0, -1, 2])
def test_the_source_must_be_one_that_was_given(source):
    assert check("The pool holds 40 connections.", POOL, source) == Fault.NO_SOURCE


def test_the_quotation_shown_is_the_sources_whole_sentence():
    kept = check("Webhooks are never retried.", "retry  webhooks")
    assert kept.quote == "We never retry webhooks in the request."


def test_a_sentence_is_kept_once():
    item = {"source": 1, "quote": POOL, "text": "The pool holds 40 connections."}
    kept, faults = ground([item, item], [SourceText(PAGE)])
    assert (len(kept), faults) == (1, [Fault.REPEAT])
