import numpy as np

from filmtrust.ratings.models import Rating
from filmtrust.stats import averages
from tests.site.stats.conftest import many_films, publish_build, rated


def test_new_and_little_rated_films_are_counted_and_the_rest_come_from_the_build(crowd, monkeypatch):
    known, rare, new, _ = films = many_films(4)
    for member in crowd:
        rated(member, [known], 4)
    rated(crowd[0], [rare], 4)
    publish_build()
    rated(crowd[0], [new], 2)
    Rating.objects.update(stars=2)
    ids = np.array([film.pk for film in films])
    np.testing.assert_allclose(averages.rough_averages(ids), [2, 2, 2, np.nan])
    monkeypatch.setattr(averages, "MOST_COUNTED", 3 * averages.PER_FILM + 1)
    np.testing.assert_allclose(averages.rough_averages(ids), [4, 2, 2, np.nan])
