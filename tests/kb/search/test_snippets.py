from kb.search.snippets import SNIPPET_LENGTH, make_snippet
from kb.search.terms import query_terms


def snippet(text, query):
    return make_snippet(text, set(query_terms(query)))


def test_stemmed_matches_are_marked_and_the_rest_is_escaped():
    found = snippet("<b>Connections</b> &\ngetUserName", "connecting user")
    assert found.text == "<b>Connections</b> & getUserName"
    assert (
        found.html == "&lt;b&gt;<mark>Connections</mark>&lt;/b&gt; &amp; <mark>getUserName</mark>"
    )


def test_it_shows_the_stretch_with_the_most_query_words():
    found = snippet(f"pool {'filler ' * 80}the pool timeout {'filler ' * 80}", "pool timeout")
    assert "the <mark>pool</mark> <mark>timeout</mark> filler" in found.html
    assert found.text.startswith("… filler ")
    assert found.text.endswith(" filler …")
    assert len(found.text) <= SNIPPET_LENGTH + 4


def test_overlapping_pairs_make_one_mark():
    assert snippet("我们的数据库很快", "数据库").html == "我们的<mark>数据库</mark>很快"


def test_without_a_match_it_shows_the_start():
    assert snippet("Plain words.", "other").html == "Plain words."
