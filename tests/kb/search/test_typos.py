import pytest

from kb.actions.tree import trash_artifact
from kb.search.query import find


@pytest.mark.parametrize(
    "typed", ["kuberentes", "Kubernets upgrade", "kubrenets?", "upgrdae", "kubrenete"]
)
def test_a_mistyped_title_is_found(make_page, titles, typed):
    make_page("Other", "An upgrade.")
    make_page("Kubernetes upgrade")
    assert titles(typed)[0] == "Kubernetes upgrade"


def test_a_word_that_the_space_uses_is_not_corrected(make_page, titles):
    make_page("Pool")
    make_page("Other", "We poll.")
    assert titles("poll") == ["Other"]


def test_no_correction_comes_from_a_page_that_is_gone(make_page, admin, space):
    def corrected():
        return find(actor=admin, space=space, query="layofs").corrected

    make_page("Other")
    page = make_page("Layoffs")
    assert corrected() == {"layofs": "layoffs"}
    trash_artifact(actor=admin, artifact_id=page.pk)
    assert corrected() == {}
