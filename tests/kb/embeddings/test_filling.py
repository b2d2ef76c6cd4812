import pytest
from django_q.models import OrmQ

from kb.actions.tree import trash_artifact
from kb.embeddings import background, filling
from kb.embeddings.filling import embed_now
from kb.models import Vector
from kb.search.query import find
from tests.embedding_models import embedded_texts, vectors_by
from tests.model_server import error, raw

TWO_PARTS = "## One\n\nThe sea.\n\n## Two\n\nThe land."


def test_a_text_is_embedded_once(endpoint, make_page, edit_page, space, other_space):
    page = make_page("Map", TWO_PARTS)
    make_page("Map", TWO_PARTS, space=other_space)
    embed_now(space.pk)
    embed_now(other_space.pk)
    edit_page(page, body=TWO_PARTS.replace("land", "sky"))
    embed_now(space.pk)

    assert sorted(embedded_texts(endpoint)) == [
        "Map\nOne\nThe sea.",
        "Map\nTwo\nThe land.",
        "Map\nTwo\nThe sky.",
    ]
    assert Vector.objects.filter(space=space).count() == 2


def test_a_trashed_page_loses_its_vectors(endpoint, make_page, admin, space):
    page = make_page("Map", TWO_PARTS)
    embed_now(space.pk)
    trash_artifact(actor=admin, artifact_id=page.pk)
    embed_now(space.pk)
    assert not Vector.objects.exists()


def test_a_secret_is_not_sent_to_the_endpoint(endpoint, make_page, space):
    make_page("Access", "Use postgres://app:s3cr3tPassw0rd9@db.example.com/app")
    embed_now(space.pk)
    [sent] = embedded_texts(endpoint)
    assert "db.example.com" in sent
    assert "s3cr3tPassw0rd9" not in sent


@pytest.mark.django_db(transaction=True)
def test_a_worker_embeds_again_when_the_model_changes(
    endpoint, use_embeddings, make_page, admin, space
):
    def is_work_queued():
        OrmQ.objects.all().delete()
        background.sweep()
        return OrmQ.objects.filter(key="embedding").exists()

    def found():
        results = find(actor=admin, space=space, query="ocean")
        return [hit.title for hit in results.hits], results.keyword_only

    make_page("Map", TWO_PARTS)
    background.take_a_turn()
    assert (found(), is_work_queued()) == ((["Map"], ""), False)

    endpoint.will(vectors_by(lambda text: [1, 1, 1]))
    second = use_embeddings(model="second")
    assert found() == ([], "This space's pages have not been embedded yet.")
    assert is_work_queued()
    background.take_a_turn()
    assert found() == (["Map"], "")
    assert set(Vector.objects.values_list("model", flat=True)) == {second.key}


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (error(401), "answered 401"),
        (raw("<html>"), "other than vectors"),
        (raw('{"data": []}'), "other than vectors"),
        (vectors_by(lambda text: [float("nan"), 1]), "other than vectors"),
        (vectors_by(lambda text: "words"), "other than vectors"),
    ],
)
def test_a_failing_endpoint_leaves_keyword_search(endpoint, make_page, admin, space, reply, reason):
    make_page("Map", "The sea.")
    endpoint.will(reply)
    assert reason in embed_now(space.pk)

    results = find(actor=admin, space=space, query="sea")
    assert [hit.title for hit in results.hits] == ["Map"]
    assert reason in results.keyword_only


def test_searches_do_not_keep_asking_an_endpoint_that_is_down(endpoint, make_page, admin, space):
    make_page("Map", "The sea.")
    embed_now(space.pk)
    endpoint.will(error(503))
    for _ in range(3):
        assert "503" in find(actor=admin, space=space, query="sea").keyword_only
    assert len(endpoint.requests) == 2


def test_an_endpoint_that_changes_its_dimensions_is_not_used(endpoint, make_page, admin, space):
    make_page("Map", "The sea.")
    embed_now(space.pk)
    endpoint.will(vectors_by(lambda text: [1, 1, 1]))
    make_page("Chart", "The sea again.")

    assert "3 dimensions" in embed_now(space.pk)
    assert "3 dimensions" in find(actor=admin, space=space, query="sea").keyword_only


def test_a_large_space_is_not_searched_for_unused_vectors_after_every_edit(
    endpoint, make_page, edit_page, space, monkeypatch
):
    monkeypatch.setattr(filling, "MOST_VECTORS_ALWAYS_TIDY", 1)
    page = make_page("Map", TWO_PARTS)
    embed_now(space.pk)
    edit_page(page, body=TWO_PARTS.replace("land", "sky"))

    embed_now(space.pk)
    assert Vector.objects.count() == 3
    monkeypatch.setattr(filling, "_SECONDS_BETWEEN_FORGETTING", 0)
    embed_now(space.pk)
    assert Vector.objects.count() == 2
