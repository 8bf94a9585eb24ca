from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    entries_of,
    lookup,
    only,
    positions,
    ratio,
    row_numbers,
    row_of,
)
from recommender.biases import MEMBER_DAMPING
from recommender.blend.features import Features
from recommender.blend.judge import Explanations
from recommender.blend.tags import no_tags
from recommender.serving.averages import RATED
from recommender.serving.blender import Blender, Inputs
from recommender.serving.labels import FetchLabels, Labels, no_labels
from recommender.serving.shelf import FetchTags, labels_on, numbers_on, tags_on
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.walker import NO_WALK, WALK, Walker

RESEMBLING = 2
PARTS = Features._fields
"""In the order in which they act: friends pull on what all the rest has come to."""
KIN = np.dtype([("tag", "<u4"), ("films", "<i4"), ("average", "<f4")])
"""One of a film's tags, or 0, and the owner's ratings of other films that have it."""
TELLING_TASTE, TELLING_STARS = 0.05, 0.25
"""A tag is worth naming if it adds this many deviations, and its films stand this far from the owner's average."""
FORECAST = np.dtype(
    [
        ("film", "<i4"),
        ("stars", "<f4"),
        ("confidence", "<f4"),  # NaN where `stars` is the baseline
        ("low", "<f4"),  # this, `high` and the parts are NaN unless `stars` is the blend
        ("high", "<f4"),
        *((name, "<f4") for name in PARTS),
        ("walk", WALK),
        ("is_walk", "?"),  # whether `stars` is the walk's
        ("raters", "<i4"),  # members, apart from the owner
        ("average", "<f4"),
        ("background", RATED),
        ("is_tagged", "?"),  # whether `stars` rests on what is known of its tags
        ("kin", KIN),
        ("genres", "<u4"),  # those that the owner's levels by genre went by
        ("resembles", "<i4", RESEMBLING),  # the owner's films that bear on it most, or -1
    ]
)
Forecasts: TypeAlias = NDArray[np.void]
"""Records of the type `FORECAST`."""


class Forecaster:
    """Scores films for one member, by their chosen method."""

    def __init__(
        self,
        snapshot: Snapshot,
        standpoint: Standpoint,
        fetch_tags: FetchTags = no_tags,
        fetch_labels: FetchLabels = no_labels,
    ) -> None:
        """It fetches tags and labels only for films that are on neither shelf, which are never picks."""
        self._shelves = snapshot.shelf, standpoint.rater.shelf
        self._fetch_tags, self._fetch_labels = fetch_tags, fetch_labels
        self.snapshot, self.standpoint, self.method = snapshot, standpoint, Method(standpoint.method)
        self._last: tuple[Ints, Inputs] | None = None
        self._own = standpoint.rater.own
        self.own_films = self._own.indices
        """By number."""
        self._counted = row_of(snapshot.ratings, min(standpoint.owner, snapshot.ratings.shape[0] - 1))[0]
        residuals = self._own.data - snapshot.mean - snapshot.films["bias"][snapshot.film_rows(self.own_films)]
        self.usual = snapshot.mean + float(residuals.sum()) / (len(residuals) + MEMBER_DAMPING)
        """What the owner would give an average film."""
        self.is_blind = not len(snapshot.shelf.ids) and not len(standpoint.rater.ratings.entries)

    @cached_property
    def walker(self) -> Walker:
        return Walker(self.snapshot, self.standpoint)

    @cached_property
    def blender(self) -> Blender:
        return Blender(self.snapshot, self.standpoint)

    @cached_property
    def ids(self) -> Ints:
        """Of the films on the shelves, by number."""
        early, later = self._shelves
        return np.append(early.ids, later.ids) if len(later.ids) else early.ids

    def labels(self, numbers: Ints) -> Labels:
        return labels_on(self._shelves, numbers)

    def label(self, name: str) -> Ints:
        """One field of the labels of all the films on the shelves."""
        return np.concatenate([shelf.labels[name] for shelf in self._shelves])

    def numbers(self, films: Ints) -> Ints:
        return numbers_on(self._shelves, films)

    def baseline(self, numbers: Ints) -> Floats:
        return np.clip(self.usual + self.snapshot.films["bias"][self.snapshot.film_rows(numbers)], *self.snapshot.scale)

    @cached_property
    def heard(self) -> tuple[Sparse, Flags]:
        """The ratings of those whom the method listens to, a row each, and which of them are friends.

        A friend's ratings in a genre for which the owner distrusts them are left out.
        """
        entourage, trust = self.standpoint.rater.entourage, self.standpoint.genre_trust
        if self.method.walks:
            people, ratings, is_friend = self.standpoint.circle.members, self.walker.ratings, self.walker.is_friend
        else:
            people, ratings, is_friend = entourage.people, self.blender.ratings, entourage.is_friend
        if trust:
            genres = self.label("genres")[ratings.indices]
            ratings = only(ratings, trust.barred(people)[row_numbers(ratings)] & genres == 0)
        return ratings, is_friend

    def raters(self, numbers: Ints, background: bool = False) -> Ints:
        """How many members other than the owner had rated each film at the snapshot, with the background or not."""
        films = self.snapshot.films.take(self.snapshot.film_rows(numbers))
        raters: Ints = films["members"]["raters"] - (lookup(numbers, self._counted) >= 0)
        return raters + films["background"]["raters"] if background else raters

    def stars(self, films: Ints) -> Floats:
        """The predictions alone, which is quicker than `forecast`."""
        if self.method is not Method.BLEND:
            return self.forecast(films)["stars"] if self.method.walks else self.baseline(self.numbers(films))
        distinct, again = np.unique(films, return_inverse=True)
        numbers = numbers_on(self._shelves, distinct)
        tags, genres = self._tags(distinct, numbers), self._genres(distinct, numbers)
        return self._blend(distinct, numbers, tags, genres, parts=False).ratings.astype(np.float32)[again]

    def forecast(self, films: Ints) -> Forecasts:
        distinct, again = np.unique(films, return_inverse=True)
        numbers, out = numbers_on(self._shelves, distinct), np.zeros(len(distinct), FORECAST)
        known = self.snapshot.films[self.snapshot.film_rows(numbers)]
        out["film"], out["raters"], out["genres"] = distinct, self.raters(numbers), self._genres(distinct, numbers)
        out["walk"] = self.walker.walk(numbers, out["genres"]) if len(self.standpoint.circle.members) else NO_WALK
        out["average"], out["background"] = known["members"]["average"], known["background"]
        out[["confidence", "low", "high", *PARTS]] = np.nan
        if self.method is Method.BLEND:
            tags = self._tags(distinct, numbers)
            for name, values in self._blend(distinct, numbers, tags, out["genres"], parts=True)._asdict().items():
                out["stars" if name == "ratings" else name] = values
            if tags.any():
                out["is_tagged"], out["kin"] = self._telling(numbers, tags, out["stars"])
        else:
            out["is_walk"] = ~np.isnan(out["walk"]["stars"]) & self.method.walks
            out["stars"] = np.where(out["is_walk"], out["walk"]["stars"], self.baseline(numbers))
            out["confidence"] = np.where(out["is_walk"], out["walk"]["confidence"], np.nan)
        out["resembles"] = self._resembling(numbers, out["stars"])
        return out[again]

    def _tags(self, films: Ints, numbers: Ints) -> Ints:
        tags, unshelved = tags_on(self._shelves, numbers), self._is_unshelved(numbers)
        if unshelved.any():
            tags[unshelved] = self._fetch_tags(films[unshelved])
        return tags

    def _genres(self, films: Ints, numbers: Ints) -> Ints:
        labels, unshelved = self.labels(numbers), self._is_unshelved(numbers)
        if self.standpoint.genre_trust:
            labels[unshelved] = self._fetch_labels(films[unshelved])
        return labels["genres"]

    def _is_unshelved(self, numbers: Ints) -> Flags:
        return numbers >= sum(len(shelf.ids) for shelf in self._shelves)

    def _blend(self, films: Ints, numbers: Ints, tags: Ints, genres: Ints, parts: bool) -> Explanations:
        """Picks are scored and then the best of them explained, so the last films' inputs are kept."""
        if self._last and ((at := lookup(films, self._last[0])) >= 0).all():
            return self.blender.explain(self._last[1].only(at), parts)
        rows = self.snapshot.film_rows(numbers)
        rows[self.raters(numbers, background=True) == 0] = len(self.snapshot.films) - 1  # the owner alone is no crowd
        self._last = films, self.blender.inputs(numbers, rows, tags, genres)
        return self.blender.explain(self._last[1], parts)

    def _telling(self, numbers: Ints, tags: Ints, stars: Floats) -> tuple[Flags, NDArray[np.void]]:
        """Whether tags count, and the one that does most to put each film on its side of the owner's usual."""
        kin, side = self.blender.kin(numbers, tags), np.sign(stars - self.usual)[:, None]
        average = ratio(kin.stars, kin.films)
        stands_out = side * (average - ratio(self._own.data.sum(), self._own.nnz)) >= TELLING_STARS
        pull = side * kin.tastes(tags, np.repeat(self.blender.bias, len(tags))) * stands_out
        best, telling = (np.arange(len(tags)), pull.argmax(axis=1)), np.zeros(len(tags), KIN)
        telling["tag"] = np.where(pull[best] >= TELLING_TASTE, tags[best], 0)
        telling["films"], telling["average"] = kin.films[best], average[best]
        return kin.films.any(axis=1) | (self.snapshot.blend.crowd.repute.of(tags) != 0), telling

    def _resembling(self, numbers: Ints, stars: Floats) -> Ints:
        """The owner's most similar films, among those that they rated on the same side of their usual."""
        row, films, alike = entries_of(self.snapshot.similarity, self.snapshot.film_rows(numbers))
        own = positions(films, self.own_films)
        row, own, alike = row[kept := np.flatnonzero(own >= 0)], own[kept], alike[kept]
        if self.method is Method.BLEND:
            alike = alike * np.sign(stars - self.usual)[row] * (self._own.data[own] - self.usual)
        table, found = (
            np.zeros((len(numbers), len(self.own_films) + 1), np.float32),
            np.empty((len(numbers), RESEMBLING), int),
        )
        table[row, own + 1], ids = alike, np.append(-1, self.ids[self.own_films])
        for place in range(RESEMBLING):
            found[:, place] = ids[best := table.argmax(axis=1)]
            table[np.arange(len(table)), best] = 0
        return found
