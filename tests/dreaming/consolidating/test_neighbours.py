from dreaming.consolidating.neighbours import Neighbours
from dreaming.consolidating.sketches import BANDS, rows_of
from dreaming.models import Sketch


def words(first, last):
    return " ".join(f"Part{number}x is here." for number in range(first, last))


def test_a_long_page_is_not_compared_with_one_that_shares_its_bands_by_chance(
    make_page, dream, space
):
    page = make_page("Alpha", words(0, 100))
    copy = make_page("Beta", words(10, 110))
    stranger = make_page("Gamma", words(90, 190))
    dream()
    bands = rows_of(Sketch.objects.get(artifact=page).keys)[:BANDS]
    Sketch.objects.filter(artifact=stranger).update(keys=bands.tobytes())

    neighbours = Neighbours(space, model=0)

    assert neighbours.of(page.pk, is_short=False) == [copy.pk]
    assert set(neighbours.of(page.pk, is_short=True)) == {copy.pk, stranger.pk}
