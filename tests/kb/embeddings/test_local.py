import pytest

from kb.embeddings.embedder import ModelUnavailable
from kb.embeddings.local import LocalEmbedder
from tests.site import eventually


def test_a_model_loads_from_a_folder(minilm, settings, tmp_path):
    [vector] = minilm.embed_passages(["The pool is full."])
    cache = settings.LOREWELL_EMBEDDINGS["cache"]
    folder = next(cache.glob("*all-MiniLM-L6-v2/snapshots/*"))
    [again] = LocalEmbedder(str(folder), tmp_path).embed_query("The pool is full.")
    assert vector @ again == pytest.approx(1)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match=r"has no tokenizer\.json and ONNX file"):
        LocalEmbedder(str(tmp_path), tmp_path).embed_passages(["pool"])


def test_a_running_site_embeds_new_pages_by_itself(minilm, site):
    minilm.embed_passages(["Downloads it, if this is the first test to need it."])
    (site.folder / "notes").mkdir()
    (site.folder / "notes" / "failover.md").write_text("When Postgres dies, promote the replica.")
    env = {"LOREWELL_EMBEDDINGS": "local"}

    def search():
        return site.json("search", "database outage recovery", "--space", "notes", env=env)

    site.run("ingest", "notes", "--space", "notes", env=env)
    assert search()["results"] == []
    with site.serving(env=env):
        eventually(lambda: not search()["keyword_only"])
    assert [hit["reasons"] for hit in search()["results"]] == [["similar meaning"]]
