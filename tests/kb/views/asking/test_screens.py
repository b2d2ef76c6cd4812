import pytest

from kb.recall.limits import count_question
from tests.model_server import completion

ASK = "/s/payments/ask"
CLAIM = "The pool holds 40 <b>connections</b> for zeppelins."


@pytest.fixture(autouse=True)
def page(make_page):
    return make_page("Pool <i>", f"`{CLAIM}`")


@pytest.fixture
def answering(model):
    model.will(completion({"sentences": [{"source": 1, "quote": CLAIM, "text": CLAIM}]}))
    return model


def test_without_a_model_it_says_so_and_shows_the_passages(browse, reader):
    html = browse(reader).get(ASK, {"q": "pool"}).text
    assert "This site has no language model" in html
    assert "holds 40 &lt;b&gt;" in html


def test_only_a_post_reaches_the_model_and_its_words_stay_text(browse, reader, answering):
    assert "Press Ask" in browse(reader).get(ASK, {"q": "pool"}).text
    assert answering.requests == []

    html = browse(reader).post(ASK, {"q": "pool"}).text
    assert 'for zeppelins.<sup><a class="source-number" href="#source-1"' in html
    assert "<b>connections" not in html
    assert "<i>" not in html


def test_a_refused_question_is_still_in_its_box(browse, reader, answering):
    assert browse(reader).post(ASK, {"q": "pool " * 500}).status_code == 400
    for _ in range(9):
        count_question(reader)

    response = browse(reader).post(ASK, {"q": "pool size"})
    assert (response.status_code, answering.requests) == (429, [])
    assert 'value="pool size"' in response.text


def test_the_ledger_is_for_site_admins_and_holds_no_text(browse, maintainer, answering, settings):
    settings.LOREWELL_LLM = settings.LOREWELL_LLM | {"api_key": "hunter2"}
    browse(maintainer).post(ASK, {"q": "pool for zeppelins"})
    assert browse(maintainer).get("/language-model").status_code == 403

    maintainer.user.is_admin = True
    maintainer.user.save()
    html = browse(maintainer).get("/language-model").text
    assert "120 of 1,000,000 tokens" in html
    assert "1 kept, 0 dropped" in html
    assert "zeppelin" not in html
    assert "hunter2" not in html
