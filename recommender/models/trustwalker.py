from dataclasses import dataclass
from functools import partial

import numpy as np

from recommender.arrays import Flags, Floats, Ints, blocks, entries_of, groups, row_sizes
from recommender.models.base import Model, Nothing, Predictions
from recommender.models.parameters import parameter
from recommender.similarity import FilmSimilarity
from recommender.walk.exact import MOVES, Outcome, pull_back, push_forward
from recommender.walk.sampler import sample_walks
from recommender.walk.stops import Stops, find_stops
from recommender.work import in_parallel

BLOCK_CELLS = 1_500_000
PULL_FROM = 3
"""Pulling back serves every member for the price of pushing this many walks forward."""


@dataclass(kw_only=True)
class TrustWalker(Model[Nothing]):
    """The mean rating that a random walk over trust returns (Jamali and Ester 2009)."""

    name = "trustwalker"

    depth: int = parameter(MOVES, 0, 100)
    """The most moves that a walk makes."""
    sampled: bool = False
    """Estimate by running walks, as the paper does, in place of the exact answer."""
    walks: int = parameter(1000, 1, 10_000_000)
    """The sampler's walks per round."""
    seed: int = parameter(0)

    def _prepare(self) -> None:
        self._similarity = FilmSimilarity(self.data.ratings)
        self._width = max(8, min(256, BLOCK_CELLS // max(1, len(self.data.members))))

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        known = np.flatnonzero((members >= 0) & (films >= 0))
        moments = np.zeros((3, len(members)))
        moments[:, known] = (self._sample if self.sampled else self._solve)(members[known], films[known])
        return Predictions(*Outcome(*moments).summary(self.data.scale))

    def _solve(self, members: Ints, films: Ints) -> Floats:
        by_film = [at for _, at in groups(films)]
        by_film.sort(key=len)  # films in demand go together, to be pulled back together
        batches = [np.concatenate(by_film[block]) for block in blocks(len(by_film), self._width)]
        moments = np.zeros((3, len(members)))
        solved = in_parallel(partial(self._solve_batch, members, films), batches, "Walking")
        for at, part in zip(batches, solved, strict=True):
            moments[:, at] = part
        return moments

    def _solve_batch(self, all_members: Ints, all_films: Ints, at: Ints) -> Floats:
        members = all_members[at]
        films, column = np.unique(all_films[at], return_inverse=True)
        stops = find_stops(self.data.ratings, films, self._similarity.rows(films))
        moments = np.zeros((3, len(members)))
        pulled = row_sizes(self.data.distrust)[members] == 0
        if pulled.sum() > PULL_FROM * len(films):
            tables = pull_back(stops, self.data.trust, self.depth)
            moments[:, pulled] = [table[members[pulled], column[pulled]] for table in tables]
        else:
            pulled[:] = False
        pushed = np.flatnonzero(~pulled)
        for block in blocks(len(pushed), self._width):
            moments[:, pushed[block]] = self._push(stops.columns(column[pushed[block]]), members[pushed[block]])
        return moments

    def _push(self, stops: Stops, members: Ints) -> Outcome:
        trust = self.data.trust
        allowed = self._allowed(members)
        if allowed.all():
            ends = push_forward(stops, trust, members, trust.sum(axis=1)[:, None], moves=self.depth)
        else:
            ends = push_forward(stops, trust, members, trust @ allowed.astype(float), allowed, self.depth)
        return Outcome.of(ends, stops)

    def _allowed(self, members: Ints) -> Flags:
        """All members × `members`: whom the walk of each may enter."""
        column, distrusted, _ = entries_of(self.data.distrust, members)
        allowed = np.ones((len(self.data.members), len(members)), bool)
        allowed[distrusted, column] = False
        return allowed

    def _sample(self, members: Ints, films: Ints) -> Floats:
        moments = np.zeros((3, len(members)))
        for film, pairs in groups(films):
            similarity = self._similarity.rows(np.array([film])).toarray()[0]
            for pair in pairs:
                member = int(members[pair])
                moments[:, pair] = sample_walks(
                    self.data.ratings,
                    self.data.trust,
                    similarity,
                    member=member,
                    film=film,
                    allowed=self._allowed(members[[pair]])[:, 0],
                    walks=self.walks,
                    random=np.random.default_rng([self.seed, member, film]),
                    moves=self.depth,
                )
        return moments
