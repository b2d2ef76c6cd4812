import psutil
import pytest

from ingest.pipeline import lookahead
from kb.analysis import analyse
from kb.models import Link, Passage, PostingList
from kb.search.postings import PageText
from tests.ingest.pipeline.items import document

TEXTS = [PageText("note", f"Page {number}", f"See [[Page {number + 1}]].") for number in range(3)]


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr(lookahead, "LEAST_CHARACTERS", 1)


def test_a_small_source_starts_no_process():
    with lookahead.analysed_ahead(TEXTS) as analyses:
        assert list(analyses) == []


def test_it_gives_what_the_import_would_work_out_and_leaves_no_process(always):
    before = psutil.Process().children()
    with lookahead.analysed_ahead(TEXTS) as analyses:
        assert [next(analyses), next(analyses)] == [analyse(TEXTS[0]), analyse(TEXTS[1])]
    assert psutil.Process().children() == before


@pytest.mark.parametrize("python", [lookahead.sys.executable, "/bin/false", "/nowhere"])
def test_an_import_is_the_same_whether_or_not_the_process_works(
    always, import_items, monkeypatch, python
):
    monkeypatch.setattr(lookahead.sys, "executable", python)

    import_items(document("Home", "A zebra. See [[Zoo]]."), document("Zoo", "It has a lion."))

    assert Link.objects.get().target.title == "Zoo"
    assert dict(Passage.objects.values_list("entry__title", "text")) == {
        "Home": "A zebra. See Zoo.",
        "Zoo": "It has a lion.",
    }
    assert PostingList.objects.count() == 2
