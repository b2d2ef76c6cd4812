import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from dreaming.evaluation.retrieval_sets import read_set
from kb.models import Artifact, AuditEvent, Space, Vector

CORPUS = [
    {"id": "a", "title": "Checkout", "text": "It sends each order to Ledgerline."},
    {"id": "b", "title": "Ledgerline", "text": "Priya has the pager.", "date": "8 May 2026"},
    {"id": "c", "title": "Failover", "text": "When Postgres dies, promote the standby replica."},
    {"id": "d", "title": "Checkout", "text": "Of another group.", "group": 2},
]
QUESTIONS = [
    {"question": "Whom do I wake for what Checkout depends on?", "gold": ["a", "b"]},
    {"question": "database outage recovery", "gold": ["c"]},
    {"question": "Unanswerable", "gold": []},
]


@pytest.fixture
def write_set(tmp_path):
    def write(corpus=CORPUS, questions=QUESTIONS, encoding="utf-8", end="\n"):
        for name, rows in [("corpus", corpus), ("questions", questions)]:
            lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
            (tmp_path / f"{name}.jsonl").write_bytes(end.join(lines).encode(encoding))
        return tmp_path

    return write


def evaluate(folder, *options):
    output = StringIO()
    call_command("evaluate", "retrieval", folder, *options, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_each_method_adds_its_answers_and_nothing_is_left(minilm, write_set, admin):
    events = AuditEvent.objects.count()
    result = json.loads(evaluate(write_set(), "--json"))

    recalls = {name: figures["recall_at_5"] for name, figures in result["methods"].items()}
    assert recalls == {"keyword": 25, "hybrid": 75, "entities": 100}
    assert (result["documents"], result["questions"], result["keyword_only"]) == (4, 2, "")
    assert [model.objects.count() for model in (Space, Artifact, Vector)] == [0, 0, 0]
    assert AuditEvent.objects.count() == events


def test_it_can_keep_its_spaces_and_says_when_it_had_no_model(write_set, admin):
    assert "No row used meaning" in evaluate(write_set(), "--keep")
    assert Space.objects.count() == 2


def test_a_set_saved_on_windows_reads_the_same(write_set):
    assert read_set(write_set()) == read_set(write_set(encoding="utf-16", end="\r\n\r\n"))


def test_a_corpus_may_be_longer_than_a_page(write_set):
    assert len(read_set(write_set(end=" " * 1_000_000 + "\n")).documents) == 4


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"corpus": [*CORPUS, "{"]}, "Line 5 of corpus.jsonl is not a JSON object"),
        ({"corpus": [*CORPUS, CORPUS[0]]}, "repeats the id 'a'"),
        ({"corpus": [{"id": "a"}]}, "needs `text`"),
        ({"questions": [{"question": "Q", "gold": ["d"]}]}, "names 'd', which"),
        ({"questions": []}, "no question with a gold document"),
    ],
)
def test_a_bad_set_is_refused_by_line(write_set, admin, files, message):
    with pytest.raises(CommandError, match=message):
        evaluate(write_set(**files))
