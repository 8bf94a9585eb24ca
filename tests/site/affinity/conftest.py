import re

import pytest
from django.utils.html import strip_tags

from filmtrust.films.models import Film
from filmtrust.ratings.models import Rating

TASTE = [1, 5, 2, 4.5, 3, 4, 1.5, 5, 2.5, 3.5] * 3
OPPOSITE = [6 - stars for stars in TASTE]


@pytest.fixture
def films(site):
    return Film.objects.bulk_create(Film(title=f"Film {n}") for n in range(40))


def give(member, films, stars, **fields):
    """Ratings with no date, unless one is given."""
    rows = zip(films, stars, strict=False)
    Rating.objects.bulk_create(Rating(member=member, film=f, stars=s, **{"rated_at": None} | fields) for f, s in rows)


def words(response):
    return " ".join(strip_tags(response.text).split())


def sight(browser, *usernames):
    """Every page of this area, with those about the named members."""
    paths = [f"/friends/{page}" for page in ("record/", "suggested/?whole=1", "network/", "network/?trust=1")]
    paths += [f"/people/{name}/together/{page}" for name in usernames for page in ("", "films/")]
    return {path: re.sub(r'token" value="\w+"', "", browser.get(path).text) for path in paths}
