import json

import pytest
from django.core.management import CommandError, call_command


def test_it_prints_results_for_a_person(make_page, capsys):
    page = make_page("Outage", "The pool was full.")
    call_command("search", "full", "pool", "--space", "payments")
    assert capsys.readouterr().out == (
        f"Outage (note, accepted, {page.created_at:%Y-%m-%d})\n  The pool was full.\n"
        f"  Matched: all the words\n  {page.get_absolute_url()}\n\n"
        "Searched by keyword only. Embeddings are switched off on this site.\n"
    )


def test_it_filters_and_answers_in_json(make_page, capsys):
    make_page("Outage", "pool")
    make_page("Map", "pool pool", kind="index")
    make_page("Atlas", "pool lane", kind="index")
    call_command("search", "pool", "--space=payments", "--kind=index", "--limit=1", "--json")
    assert [hit["title"] for hit in json.loads(capsys.readouterr().out)["results"]] == ["Map"]


def test_it_says_when_nothing_matches(space, capsys):
    call_command("search", "pool", "--space", "payments")
    assert capsys.readouterr().out == "Nothing matches.\n"


def test_it_names_the_spaces_that_exist(space):
    with pytest.raises(CommandError, match="The spaces are: payments"):
        call_command("search", "pool", "--space", "nope")


def test_it_refuses_a_kind_that_does_not_exist(space):
    with pytest.raises(CommandError, match="There is no kind 'decisions'"):
        call_command("search", "pool", "--space", "payments", "--kind", "decisions")
