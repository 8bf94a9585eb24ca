from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Flags, Floats, Ints, Sparse, blocks, entries_of, groups, row_sizes
from recommender.models.base import Model, Nothing, Predictions
from recommender.models.parameters import choice, parameter
from recommender.pairs import Block, for_blocks, width_for
from recommender.similarity import FilmSimilarity
from recommender.walk.exact import MOVES, Outcome, moves_along, pull_back, push_forward
from recommender.walk.sampler import sample_walks
from recommender.walk.stops import CACHE_CELLS, StopFinder, Stops, flat, rising
from recommender.work import in_parallel

SINGLE_PRECISION_FROM = 100_000
"""Links. On a network this large, five decimal places in half the time are the better bargain."""


@dataclass(kw_only=True)
class TrustWalker(Model[Nothing]):
    """The mean rating that a random walk over trust returns (Jamali and Ester 2009)."""

    name = "trustwalker"

    depth: int = parameter(MOVES, 0, 100)
    """The most moves that a walk makes."""
    stopping: str = choice("rising", "flat", "never", "source")
    """When a walk settles for a similar film: more readily on each step, as readily on all (the paper's
    TrustWalker0), never (φ = 0, a walk on trust alone), or always at the source (item-based filtering)."""
    pure: bool = False
    """Leave sigmoid(|C|/2) out of the similarity of films."""
    sampled: bool = False
    """Estimate by running walks, as the paper does, in place of the exact answer."""
    walks: int = parameter(1000, 1, 10_000_000)
    """The sampler's walks per round."""
    seed: int = parameter(0)

    def table(self, films: Collection[Hashable]) -> Predictions:
        """Every member's exact prediction for each of `films`, as tables of `data.members` × `films`."""
        data = self._fitted()
        numbers = data.films.numbers(films)
        tables = np.empty((2, len(data.members), len(films)), self._onward.dtype)
        wary = np.flatnonzero(row_sizes(data.distrust))

        def fill(block: slice) -> None:
            stops = self._stops(numbers[block])
            outcome = pull_back(stops, self._onward, None, self._moves, self._pace)
            members, columns = (grid.ravel() for grid in np.meshgrid(wary, np.arange(len(numbers[block]))))
            for moment, pushed in zip(outcome, self._push(stops, members, columns), strict=True):
                moment[members, columns] = pushed
            for rows in blocks(len(data.members), CACHE_CELLS // 3 // self._width):
                piece = Outcome(*(moment[rows] for moment in outcome))
                tables[0, rows, block], tables[1, rows, block] = piece.summary(data.scale)

        in_parallel(fill, blocks(len(films), self._width), "Walking")
        return Predictions(*tables)

    def _prepare(self) -> None:
        trust = self.data.trust
        self._onward = moves_along(trust).astype(np.float32 if trust.nnz >= SINGLE_PRECISION_FROM else np.float64)
        self._similarity = FilmSimilarity(self.data.ratings, damped=not self.pure)
        self._width = width_for(len(self.data.members))
        self._finder = StopFinder(self.data.ratings, self._width, self._onward.dtype)
        self._moves = 0 if self.stopping == "source" else self.depth
        self._pace = rising if self.stopping == "rising" else flat

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        moments = for_blocks(
            self._sample if self.sampled else self._solve, films, members, self._width, "Walking", (3,)
        )
        ratings, confidence = Outcome(*moments).summary(self.data.scale)
        return Predictions(ratings, confidence)

    def _alike(self, films: Ints) -> Sparse:
        if self.stopping == "never":
            return csr_array((len(films), len(self.data.films)))
        return self._similarity.rows(films)

    def _stops(self, films: Ints) -> Stops:
        return self._finder.stops(films, self._alike(films))

    def _solve(self, block: Block) -> Floats:
        """Pulling back serves all who distrust nobody. For each of the others, a walk is pushed forward."""
        stops, members = self._stops(block.subjects), block.objects[block.object]
        wary = row_sizes(self.data.distrust)[members] > 0
        moments = np.zeros((3, len(members)))
        if not wary.all():
            tables = pull_back(stops, self._onward, block.objects, self._moves, self._pace)
            moments[:] = [table[block.object, block.subject] for table in tables]
        moments[:, wary] = self._push(stops, members[wary], block.subject[wary])
        return moments

    def _push(self, stops: Stops, members: Ints, columns: Ints) -> Floats:
        moments = np.zeros((3, len(members)))
        for block in blocks(len(members), self._width):
            chosen, allowed = stops.columns(columns[block]), self._allowed(members[block])
            ends = push_forward(
                chosen, self._onward, members[block], self._onward @ allowed, allowed, self._moves, self._pace
            )
            moments[:, block] = Outcome.of(ends, chosen)
        return moments

    def _allowed(self, members: Ints) -> Flags:
        """All members × `members`: whom the walk of each may enter."""
        column, distrusted, _ = entries_of(self.data.distrust, members)
        allowed = np.ones((len(self.data.members), len(members)), bool)
        allowed[distrusted, column] = False
        return allowed

    def _sample(self, block: Block) -> Floats:
        members, moments = block.objects[block.object], np.zeros((3, len(block.object)))
        for film, pairs in groups(block.subjects[block.subject]):
            similarity = self._alike(np.array([film])).toarray()[0]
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
                    moves=self._moves,
                    pace=self._pace,
                )
        return moments
