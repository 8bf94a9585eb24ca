from datetime import UTC, date, datetime, time

import pytest

from filmtrust.films.models import Film, Genre
from filmtrust.ratings.models import Rating, Viewing
from filmtrust.recommendations.build import build
from tests.club import new_member


def many_films(count, genre=None, **facts):
    films = Film.objects.bulk_create(Film(**{"title": f"Film {n}", "year": 2000} | facts) for n in range(count))
    if genre:
        Genre.objects.get_or_create(name=genre)[0].films.add(*films)
    return films


def rated(member, films, stars, day=None, **fields):
    at = day and datetime.combine(date.fromisoformat(day), time(12), UTC)
    Rating.objects.bulk_create(Rating(member=member, film=film, stars=stars, rated_at=at, **fields) for film in films)


def logged(member, films, day, **fields):
    Viewing.objects.bulk_create(Viewing(member=member, film=film, watched_on=day, **fields) for film in films)


def publish_build():
    build(0)()


@pytest.fixture
def crowd(site):
    return [new_member(f"rater{n}") for n in range(5)]


@pytest.fixture
def today(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.localdate", lambda: date(2024, 3, 13))
