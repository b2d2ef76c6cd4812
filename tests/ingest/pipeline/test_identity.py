from ingest.origins import Origin
from ingest.pipeline.identity import source_for
from ingest.pipeline.reading import Part


def test_a_repositorys_url_is_the_same_with_or_without_its_suffix(space):
    def source_at(url):
        return source_for(space, Origin("git", "docs", url, "", [], [], {}), Part())

    first = source_at("https://git.example.com/docs.git")
    first.save()

    assert source_at("https://git.example.com/docs/") == first
    assert source_at("https://git.example.com/docs2") != first
