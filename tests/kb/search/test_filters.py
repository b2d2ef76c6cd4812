import pytest


@pytest.fixture
def pages(make_page):
    make_page("One", "The connection pool is full.", tags=["Ops"], fields={"date": "2025-06-01"})
    make_page("Two", "A pool for each connection, in staging.", tags=["ops", "db"])
    make_page("Three", "Pool size: see `src/app/pool_size.py`. To be or not.", status="candidate")
    make_page("Four", "数据库连接池 pool", kind="index", aliases=["Café Noir"])


def test_each_filter_narrows_the_results(pages, titles):
    wanted = {
        '"connection pool"': {"One"},
        '"pool connection"': set(),
        '"app/pool_size.py"': {"Three"},
        '"to be"': {"Three"},
        '"cafe noir"': {"Four"},
        '"连接池"': {"Four"},
        '"池连接"': set(),
        "pool -connections": {"Three", "Four"},
        'pool -"connection pool" -size': {"Two", "Four"},
        "pool tag:OPS": {"One", "Two"},
        "pool tag:ops tag:db": {"Two"},
        "pool -tag:ops -kind:index": {"Three"},
        "pool status:candidate": {"Three"},
        "pool kind:index kind:decision": {"Four"},
        "pool before:2026": {"One"},
        "pool after:1d tag:ops": {"Two"},
        "-pool": set(),
    }
    assert {query: set(titles(query)) for query in wanted} == wanted


def test_filters_alone_list_the_newest_first(pages, titles):
    assert titles("tag:ops") == ["Two", "One"]


def test_a_filter_applies_before_the_limit(make_page, titles):
    for number in range(4):
        make_page(f"Pool {number}", "pool pool")
    make_page("Wanted", "pool lane " + "rope " * 50, tags=["rare"])
    assert titles("pool tag:rare", limit=1) == titles('pool "pool lane"', limit=1) == ["Wanted"]


def test_a_literal_query_has_no_syntax(pages, titles):
    assert titles("-staging", literal=True) == ["Two"]


def test_an_agent_filters_by_the_approved_tags(make_page, edit_page, titles, editor, agent):
    edit_page(make_page("Pool", tags=["old"], approve=True), actor=editor, tags=["new"])
    assert (titles("tag:old", actor=agent), titles("tag:new", actor=agent)) == (["Pool"], [])
