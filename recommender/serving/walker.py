"""What a member's network says of a film: TrustWalker, within their circle."""

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, blocks, columns_of, positions, ratio, row_of
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Standpoint
from recommender.walk.exact import Outcome, push_forward
from recommender.walk.stops import Stops, find_stops

BLOCK_FILMS = 128

ENDINGS = ("friends", "further", "own", "alike")
"""Where walks end: at a friend's rating of the film, at one further out, at the owner's similar films, at others'."""
ENDING = np.dtype([("share", "<f4"), ("stars", "<f4"), ("people", "<i4")])
WALK = np.dtype([("stars", "<f4"), ("confidence", "<f4"), *((name, ENDING) for name in ENDINGS)])
"""`stars` and `confidence` are NaN where no walk returns."""
NO_WALK = np.array((np.nan, np.nan, *[(0, np.nan, 0)] * len(ENDINGS)), WALK)


class Walker:
    """A film that the owner has rated is walked for as if they had not."""

    def __init__(self, snapshot: Snapshot, standpoint: Standpoint) -> None:
        self._snapshot, self._circle, self._genre_trust = snapshot, standpoint.circle, standpoint.genre_trust
        self.ratings = standpoint.rater.ratings.rows(snapshot.ratings, self._circle.members)
        """Circle × films."""
        self._trust = self._circle.trust_matrix(snapshot)
        self.is_friend = np.zeros(len(self._circle.members), bool)
        self.is_friend[row_of(self._trust, 0)[0]] = True

    def walk(self, films: Ints, genres: Ints) -> NDArray[np.void]:
        """A record of the type `WALK` for each of the distinct `films`, which go by number."""
        walks = np.zeros(len(films), WALK)
        for block in blocks(len(films), BLOCK_FILMS):
            self._walk(films[block], genres[block], walks[block])
        return walks

    def _walk(self, films: Ints, genres: Ints, out: NDArray[np.void]) -> None:
        similarity = self._snapshot.similarity[self._snapshot.film_rows(films)]
        stops = find_stops(self.ratings, films, similarity, hidden_member=0)
        ends = self._ends(stops, genres)
        outcome = Outcome.of(ends, stops)
        out["stars"], out["confidence"] = outcome.summary(self._snapshot.scale)

        ends = np.where(np.isnan(out["stars"]), 0, ends)
        is_owner, is_friend = (np.arange(len(ends)) == 0)[:, None], self.is_friend[:, None]
        places = (stops.rated & is_friend, stops.rated & ~is_friend, is_owner, ~stops.rated & ~is_owner)
        for name, place in zip(ENDINGS, places, strict=True):
            there = ends * place
            total = there.sum(axis=0)
            out[name]["share"] = ratio(total, outcome.returning)
            out[name]["stars"] = ratio((there * stops.mean).sum(axis=0), total, np.nan)
            out[name]["people"] = np.count_nonzero(there, axis=0)

    def _ends(self, stops: Stops, genres: Ints) -> Floats:
        """Each film's walk goes as it would if the owner's levels for its genres were their overall ones."""
        starts, outflow = np.zeros(len(genres), int), self._circle.outflow[:, None]
        if not self._genre_trust:
            return push_forward(stops, self._trust, starts, outflow)
        levels, kinds = self._genre_trust.levels(genres)
        levels, friends = levels[kinds].T, positions(self._genre_trust.friends, self._circle.members)
        to_friends, is_distrusted = columns_of(self._trust, friends), levels < 0
        shift, allowed = np.zeros(stops.rated.shape, np.float32), np.ones(stops.rated.shape, bool)
        shift[friends] = np.where(levels > 0, levels - to_friends[:1].toarray().T, 0)
        allowed[friends] = ~is_distrusted
        outflow = outflow - to_friends @ is_distrusted
        outflow[0] += shift.sum(axis=0)
        return push_forward(stops, self._trust, starts, outflow, allowed, shift=shift)
