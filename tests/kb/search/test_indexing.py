from kb.actions.tree import trash_artifact
from kb.models import Passage, Posting, SearchEntry
from kb.search.indexing import index_artifact


def test_a_term_counts_once_towards_its_page(make_page):
    make_page("Pool", "lane\n\n## Rope\n\nlane lane")
    assert sorted(Posting.objects.values_list("term", "position", "count", "page_count")) == [
        ("lane", 0, 1, 3),
        ("lane", 1, 2, 0),
        ("pool", 0, 3, 3),
        ("pool", 1, 3, 0),
        ("rope", 1, 2, 2),
    ]


def test_unchanged_text_costs_one_query(make_page, django_assert_num_queries):
    page = make_page("Pool", "lane")
    with django_assert_num_queries(1):
        index_artifact(page)


def test_an_edit_leaves_nothing_of_the_old_text(make_page, edit_page):
    edit_page(make_page("Pool", "lane"), body="rope\\ \ttile")
    assert set(Posting.objects.values_list("term", flat=True)) == {"pool", "rope", "tile"}
    assert [passage.text for passage in Passage.objects.all()] == ["rope\\ \ttile"]


def test_an_approved_text_is_kept_for_agents_without_being_rebuilt(make_page, edit_page, editor):
    page = make_page("Pool", "lane", approve=True)
    first = SearchEntry.objects.get()
    edit_page(page, actor=editor, body="rope")
    assert SearchEntry.objects.get(for_agents=True, for_people=False) == first
    assert SearchEntry.objects.count() == 2


def test_the_trash_leaves_no_rows(make_page, admin):
    trash_artifact(actor=admin, artifact_id=make_page("Pool", "lane").pk)
    assert [model.objects.count() for model in (SearchEntry, Passage, Posting)] == [0, 0, 0]
