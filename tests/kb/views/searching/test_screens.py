from kb.actions.tree import trash_artifact
from kb.models import SavedQuestion

SEARCH = "/s/payments/search"


def test_results_show_their_date_successor_and_reasons(make_page, browse, reader):
    make_page("New <b>pool</b>")
    body = "Superseded by [[New <b>pool</b>]]"
    make_page("Old", body, status="superseded", fields={"date": "2025-06-01"})

    html = browse(reader).get(SEARCH, {"q": "pooll -<i>"}).text

    for shown in ["1 Jun 2025", "some of the words", "keyword only", "searched for <b>pool</b>"]:
        assert shown in html
    assert html.count(">New &lt;b&gt;pool&lt;/b&gt;</a>") == 2
    assert "<i>" not in html


def test_a_bad_filter_keeps_the_query(browse, reader):
    response = browse(reader).get(SEARCH, {"q": "pool after:2026-13"})
    assert response.status_code == 400
    assert "is not a date" in response.text
    assert 'value="pool after:2026-13"' in response.text


def test_a_saved_question_is_asked_each_way(make_page, browse, editor, reader, admin):
    first = make_page("Checkout", "It sends each order to Ledgerline.")
    second = make_page("Ledgerline", "Priya has the pager.")
    form = {"q": "Whom do I wake for Checkout?", "page": [first.pk, second.pk], "save": ""}
    assert browse(editor).post(f"{SEARCH}/questions/new", form).status_code == 302

    def comparison():
        return browse(reader).get(f"{SEARCH}/questions").context

    assert comparison()["rows"][0]["answers"] == [(first, (1, 1, 1)), (second, (None, None, 2))]
    assert [one.recall_at_5 for _, one in comparison()["summaries"]] == [50, 50, 100]
    for page in (first, second):
        trash_artifact(actor=admin, artifact_id=page.pk)
    assert comparison()["summaries"] == []

    browse(editor).post(f"{SEARCH}/questions/remove", {"question": SavedQuestion.objects.get().pk})
    assert comparison()["rows"] == []


def test_an_answer_is_picked_by_title_and_only_from_this_space(
    make_page, browse, editor, other_space
):
    ours, theirs = make_page("Rota"), make_page("Rota", space=other_space)

    def post(**form):
        return browse(editor).post(f"{SEARCH}/questions/new", {"q": "Who is on call?", **form})

    assert post(title="rot", page=theirs.pk).context["choices"] == [ours]
    assert post(save="", page=theirs.pk).status_code == 404
    assert "Tick between 1 and 5" in post(save="").text
    assert "is not a date" in post(save="", page=ours.pk, q="after:13-13").text
    assert not SavedQuestion.objects.exists()
