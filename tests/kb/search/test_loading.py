import random

import numpy as np
import pytest
from django.db import transaction

from kb.actions.tree import trash_artifact
from kb.search import loading
from kb.search.ordering import best_first

WORDS = ["pool", "lane", "rope", "tile", "dive", "lap"]


def test_an_index_that_kept_up_scores_as_a_fresh_one_does(make_page, edit_page, find, admin):
    chance, pages = random.Random(0), []

    def text():
        return "\n\n## Part\n\n".join(" ".join(chance.choices(WORDS, k=5)) for _ in range(2))

    def scores():
        return {hit.artifact.pk: hit.score for hit in find("pool rope lap", limit=100)}

    for step in range(40):
        if step < 8 or chance.random() < 0.3:
            pages.append(make_page(f"Page {step}", text()))
        elif chance.random() < 0.8:
            pages.append(edit_page(pages.pop(0), body=text()))
        else:
            trash_artifact(actor=admin, artifact_id=pages.pop().pk)
        kept_up, held = scores(), dict(loading._held)
        loading._held.clear()
        assert kept_up == pytest.approx(scores())
        assert kept_up
        loading._held.update(held)


def test_a_write_that_was_rolled_back_is_not_found(make_page, titles):
    with transaction.atomic():
        make_page("Pool")
        assert titles("pool") == ["Pool"]
        transaction.set_rollback(True)
    assert titles("pool") == []


def test_the_space_searched_longest_ago_makes_room(make_page, space, other_space, monkeypatch):
    monkeypatch.setattr(loading, "MOST_PASSAGES_HELD", 1)
    for one in (space, other_space):
        make_page("Pool", space=one)
        assert len(loading.current_index(one.pk, with_evidence=False)) == 1
    assert list(loading._held) == [(other_space.pk, False)]


@pytest.mark.parametrize("size", [0, 5, 5000])
def test_the_best_are_those_of_a_full_sort(size):
    scores = np.random.default_rng(size).integers(-50, 50, size).astype(np.float32)
    wanted = sorted((slot for slot in range(size) if scores[slot] > 0), key=lambda n: -scores[n])
    assert best_first(scores, 10).tolist() == wanted[:10]
