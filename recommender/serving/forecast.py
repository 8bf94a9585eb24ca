from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, columns_of, positions, row_of
from recommender.biases import MEMBER_DAMPING
from recommender.blend.features import Features
from recommender.blend.judge import Explanations
from recommender.serving.blender import Blender
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.walker import WALK, Walker

RESEMBLING = 2
PARTS = Features._fields
"""In the order in which they act: friends pull on what all the rest has come to."""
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
        ("raters", "<i4"),  # on the whole site, apart from the owner
        ("average", "<f4"),
        ("resembles", "<i4", RESEMBLING),  # the owner's films that bear on it most, or -1
    ]
)
Forecasts: TypeAlias = NDArray[np.void]
"""Records of the type `FORECAST`."""


class Forecaster:
    """Scores films for one member, by their chosen method."""

    def __init__(self, snapshot: Snapshot, standpoint: Standpoint) -> None:
        self.snapshot, self.standpoint, self.method = snapshot, standpoint, Method(standpoint.method)
        self._own = standpoint.ratings.rows(snapshot.ratings, standpoint.circle.members[:1])
        self.own_films = self._own.indices
        residuals = self._own.data - snapshot.mean - snapshot.films["bias"][snapshot.film_rows(self.own_films)]
        self.usual = snapshot.mean + float(residuals.sum()) / (len(residuals) + MEMBER_DAMPING)
        """What the owner would give an average film."""
        self.is_blind = not snapshot.ratings.nnz and not len(standpoint.ratings.entries)

    @cached_property
    def walker(self) -> Walker:
        return Walker(self.snapshot, self.standpoint)

    @cached_property
    def blender(self) -> Blender:
        return Blender(self.snapshot, self.standpoint, self._own)

    def baseline(self, films: Ints) -> Floats:
        return np.clip(self.usual + self.snapshot.films["bias"][self.snapshot.film_rows(films)], *self.snapshot.scale)

    def raters(self, films: Ints) -> Ints:
        """How many members other than the owner had rated each film at the snapshot."""
        owner = min(self.standpoint.circle.members[0], self.snapshot.ratings.shape[0] - 1)
        counted = positions(films, row_of(self.snapshot.ratings, owner)[0]) >= 0
        raters: Ints = self.snapshot.films["raters"][self.snapshot.film_rows(films)] - counted
        return raters

    def stars(self, films: Ints) -> Floats:
        """The predictions alone, which is quicker than `forecast`."""
        distinct, again = np.unique(films, return_inverse=True)
        if self.method is Method.BLEND:
            return self._blend(distinct, parts=False).ratings.astype(np.float32)[again]
        return self.baseline(films) if self.method is Method.BASELINE else self.forecast(films)["stars"]

    def forecast(self, films: Ints) -> Forecasts:
        distinct, again = np.unique(films, return_inverse=True)
        out = np.zeros(len(distinct), FORECAST)
        out["film"], out["raters"], out["walk"] = distinct, self.raters(distinct), self.walker.walk(distinct)
        out["average"] = self.snapshot.films["average"][self.snapshot.film_rows(distinct)]
        out[["confidence", "low", "high", *PARTS]] = np.nan
        if self.method is Method.BLEND:
            for name, values in self._blend(distinct, parts=True)._asdict().items():
                out["stars" if name == "ratings" else name] = values
        else:
            out["is_walk"] = ~np.isnan(out["walk"]["stars"]) & (self.method is not Method.BASELINE)
            out["stars"] = np.where(out["is_walk"], out["walk"]["stars"], self.baseline(distinct))
            out["confidence"] = np.where(out["is_walk"], out["walk"]["confidence"], np.nan)
        out["resembles"] = self._resembling(distinct, out["stars"])
        return out[again]

    def _blend(self, films: Ints, parts: bool) -> Explanations:
        rows = self.snapshot.blend.film_rows(films)
        rows[self.raters(films) == 0] = len(self.snapshot.blend.films)  # the owner alone is no crowd
        return self.blender.explain(films, rows, parts)

    def _resembling(self, films: Ints, stars: Floats) -> Ints:
        """The owner's most similar films, among those that they rated on the same side of their usual."""
        table = columns_of(self.snapshot.similarity[self.snapshot.film_rows(films)], self.own_films).toarray()
        if self.method is Method.BLEND:
            table *= np.maximum(0, np.outer(np.sign(stars - self.usual), self._own.data - self.usual))
        table = np.pad(table, ((0, 0), (0, RESEMBLING)))
        best = np.argsort(-table, axis=1, kind="stable")[:, :RESEMBLING]
        own = np.append(self.own_films, [-1] * RESEMBLING)[best]
        return np.where(np.take_along_axis(table, best, axis=1) > 0, own, -1)
