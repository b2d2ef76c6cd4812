from kb.actions.tree import trash_artifact
from kb.models import Passage, PostingList, SearchEntry
from kb.search.indexing import index_artifact
from kb.search.postings import PageText, count_terms


def test_a_title_counts_in_each_passage_and_once_towards_its_page():
    counted = count_terms(PageText("note", "Pool", "lane\n\n## Rope\n\nlane lane"))
    assert counted.page_counts == {"pool": 3, "lane": 3, "rope": 2}
    assert counted.passage_counts == [{"pool": 3, "lane": 1}, {"pool": 3, "rope": 2, "lane": 2}]


def test_unchanged_text_is_not_written_again(make_page, django_assert_num_queries):
    page = make_page("Pool", "lane")
    with django_assert_num_queries(2):  # The language, and the entries.
        index_artifact(page)


def test_an_edit_leaves_nothing_of_the_old_text(make_page, edit_page):
    edit_page(make_page("Pool", "lane"), body="rope\\ \ttile")
    wanted = count_terms(PageText("note", "Pool", "rope tile")).packed().terms
    assert [row.terms for row in PostingList.objects.all()] == [wanted]
    assert [passage.text for passage in Passage.objects.all()] == ["rope\\ \ttile"]


def test_an_approved_text_is_kept_for_agents_without_being_rebuilt(make_page, edit_page, editor):
    page = make_page("Pool", "lane", approve=True)
    first = SearchEntry.objects.get()
    edit_page(page, actor=editor, body="rope")
    assert SearchEntry.objects.get(for_agents=True, for_people=False) == first
    assert SearchEntry.objects.count() == 2


def test_the_trash_leaves_no_rows(make_page, admin):
    trash_artifact(actor=admin, artifact_id=make_page("Pool", "lane").pk)
    assert [model.objects.count() for model in (SearchEntry, Passage, PostingList)] == [0, 0, 0]
