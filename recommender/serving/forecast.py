from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, Sparse, blocks, positions, ratio, row_numbers, row_of
from recommender.biases import MEMBER_DAMPING
from recommender.serving.circle import Circle
from recommender.serving.snapshot import Snapshot
from recommender.walk.exact import Outcome, push_forward
from recommender.walk.stops import find_stops

RESEMBLING = 2
BLOCK_FILMS = 128

PARTS = ("friends", "further", "own", "alike")
"""Where walks end: at a friend's rating of the film, at one further out, at the owner's similar films, at others'."""
PART = np.dtype([("share", "<f4"), ("stars", "<f4"), ("people", "<i4")])
FORECAST = np.dtype(
    [
        ("film", "<i4"),
        ("stars", "<f4"),
        ("confidence", "<f4"),  # NaN where no walk returns, and `stars` is the baseline
        ("baseline", "<f4"),
        ("raters", "<i4"),  # on the whole site, apart from the owner
        ("average", "<f4"),
        *((name, PART) for name in PARTS),
        ("resembles", "<i4", RESEMBLING),  # the owner's most similar films, or -1
    ]
)
Forecasts: TypeAlias = NDArray[np.void]
"""Records of the type `FORECAST`."""


class Forecaster:
    """TrustWalker for a circle's owner, falling back on the bias baseline.

    A film that the owner has rated is scored as if they had not.
    """

    def __init__(self, snapshot: Snapshot, circle: Circle) -> None:
        self.snapshot, self.circle = snapshot, circle
        self.ratings = circle.rating_matrix(snapshot)
        self._trust = circle.trust_matrix(snapshot)
        self.is_friend = np.zeros(len(circle.members), bool)
        self.is_friend[row_of(self._trust, 0)[0]] = True
        self.own_films, stars = row_of(self.ratings, 0)
        residuals = stars - snapshot.mean - snapshot.films["bias"][snapshot.film_rows(self.own_films)]
        self.usual = snapshot.mean + float(residuals.sum()) / (len(stars) + MEMBER_DAMPING)
        """What the owner would give an average film."""

    def baseline(self, films: Ints) -> Floats:
        return np.clip(self.usual + self.snapshot.films["bias"][self.snapshot.film_rows(films)], *self.snapshot.scale)

    def raters(self, films: Ints) -> Ints:
        """How many members other than the owner had rated each film at the snapshot."""
        owner = min(self.circle.members[0], self.snapshot.ratings.shape[0] - 1)
        counted = positions(films, row_of(self.snapshot.ratings, owner)[0]) >= 0
        raters: Ints = self.snapshot.films["raters"][self.snapshot.film_rows(films)] - counted
        return raters

    def forecast(self, films: Ints) -> Forecasts:
        distinct, again = np.unique(films, return_inverse=True)
        forecasts = np.zeros(len(distinct), FORECAST)
        forecasts["film"] = distinct
        forecasts["baseline"] = self.baseline(distinct)
        forecasts["raters"] = self.raters(distinct)
        forecasts["average"] = self.snapshot.films["average"][self.snapshot.film_rows(distinct)]
        for block in blocks(len(distinct), BLOCK_FILMS):
            self._walk(distinct[block], forecasts[block])
        return forecasts[again]

    def _walk(self, films: Ints, out: Forecasts) -> None:
        similarity = self.snapshot.similarity[self.snapshot.film_rows(films)]
        stops = find_stops(self.ratings, films, similarity, hidden_member=0)
        ends = push_forward(stops, self._trust, np.zeros(len(films), int), self.circle.outflow[:, None])
        outcome = Outcome.of(ends, stops)
        stars, out["confidence"] = outcome.summary(self.snapshot.scale)
        out["stars"] = np.where(np.isnan(stars), out["baseline"], stars)
        out["resembles"] = self._resembling(similarity)

        ends = np.where(np.isnan(stars), 0, ends)
        is_owner = (np.arange(len(ends)) == 0)[:, None]
        is_friend = self.is_friend[:, None]
        places = (stops.rated & is_friend, stops.rated & ~is_friend, is_owner, ~stops.rated & ~is_owner)
        for name, place in zip(PARTS, places, strict=True):
            there = ends * place
            total = there.sum(axis=0)
            out[name]["share"] = ratio(total, outcome.returning)
            out[name]["stars"] = ratio((there * stops.mean).sum(axis=0), total, np.nan)
            out[name]["people"] = np.count_nonzero(there, axis=0)

    def _resembling(self, similarity: Sparse) -> Ints:
        """For each row, the owner's films that are most alike."""
        table = np.zeros((similarity.shape[0], len(self.own_films) + RESEMBLING))
        at = positions(similarity.indices, self.own_films)
        table[row_numbers(similarity)[at >= 0], at[at >= 0]] = similarity.data[at >= 0]
        best = np.argsort(-table, axis=1, kind="stable")[:, :RESEMBLING]
        films = np.append(self.own_films, [-1] * RESEMBLING)[best]
        return np.where(np.take_along_axis(table, best, axis=1) > 0, films, -1)
