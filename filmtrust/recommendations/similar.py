"""Films like a given one. The list is the same for everyone, and rests on pooled ratings alone."""

import numpy as np
from django.db.models import QuerySet

from filmtrust.core.prepared import fetch
from filmtrust.films.browsing import ANYTHING, Wish, browse, directed_by, has_rare_genre
from filmtrust.films.models import Film
from filmtrust.films.search import key_of
from filmtrust.films.selectors import films_in_order, genres_of
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.labels import fetch_labels
from recommender.arrays import Ints
from recommender.serving.similar import LEAST_RESEMBLANCE, most_alike, resemblance

FROM_CATALOGUE = 40


def similar_films(film: Film, count: int) -> list[Film]:
    """Films that nobody has rated take part too, going by their labels."""
    ids = _catalogue_neighbours(film)
    labels = fetch_labels(np.append(film.pk, ids))
    scores = dict(zip(ids.tolist(), resemblance(labels[:1], labels[1:]).tolist(), strict=True))
    rated, by_ratings = most_alike(snapshots.load_or_empty(snapshots.current_build()), film.pk, labels[:1], count)
    scores |= zip(rated.tolist(), by_ratings.tolist(), strict=True)
    alike = [other for other, score in scores.items() if score >= LEAST_RESEMBLANCE]
    return films_in_order(sorted(alike, key=lambda other: -scores[other])[:count])


def _catalogue_neighbours(film: Film) -> Ints:
    """The best known by its director, and the best known of its decade in its two first genres."""
    found = _by_director(key_of(film.directors[0]), film) if film.directors else []
    for genre in genres_of(film)[:2]:
        found += _fitting(Wish(genre.name, film.decade), film)
    return np.array(list(dict.fromkeys(found)), int)


def _by_director(key: str, film: Film) -> list[int]:
    return fetch(lambda: _first(directed_by(browse(ANYTHING), key), film))


def _fitting(wish: Wish, film: Film) -> list[int]:
    is_rare = has_rare_genre(wish)
    return fetch(lambda: _first(browse(wish, is_rare=is_rare), film))


def _first(films: QuerySet[Film], apart_from: Film) -> QuerySet[Film, int]:
    return films.exclude(pk=apart_from.pk).values_list("pk", flat=True)[:FROM_CATALOGUE]
