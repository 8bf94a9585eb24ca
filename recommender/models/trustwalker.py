from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Flags, Floats, Ints, Sparse, blocks, entries_of, groups, row_shares, row_sizes, sparse
from recommender.models.base import Model, Nothing, Predictions
from recommender.models.parameters import choice, parameter
from recommender.pairs import Block, for_blocks, width_for
from recommender.similarity import FilmSimilarity
from recommender.walk.exact import MOVES, Outcome, PullBack, pieces, push_forward
from recommender.walk.sampler import sample_walks
from recommender.walk.stops import StopFinder, Stops, flat, rising
from recommender.work import CORES, in_parallel

PULL_FROM = 1.5
"""Pulling back serves every member for the price of pushing this many walks forward."""
SINGLE_PRECISION_FROM = 100_000
"""Links. On a network this large, speed is worth more than a fifth decimal place."""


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
        tables = np.empty((2, len(films), len(data.members)), self._onward.dtype)

        def fill(share: list[slice]) -> None:
            for block in share:  # in one loop, so that the allocator reuses memory and does not hand it back
                stops = self._stops(numbers[block])
                outcome = self._for_everyone(stops)
                for rows in pieces(outcome.first):
                    piece = Outcome(*(moment[rows] for moment in outcome))
                    tables[0, block, rows], tables[1, block, rows] = map(np.transpose, piece.summary(data.scale))

        work = list(blocks(len(films), self._width))
        in_parallel(fill, [work[core::CORES] for core in range(CORES)])
        return Predictions(tables[0].T, tables[1].T)

    def _prepare(self) -> None:
        trust = self.data.trust
        self._onward = row_shares(trust).astype(np.float32 if trust.nnz >= SINGLE_PRECISION_FROM else np.float64)
        self._similarity = FilmSimilarity(self.data.ratings, damped=not self.pure)
        self._width = width_for(len(self.data.members))
        self._finder = StopFinder(self.data.ratings, self._width, self._onward.dtype)
        self._moves = 0 if self.stopping == "source" else self.depth
        self._pace = rising if self.stopping == "rising" else flat
        self._pull_back = PullBack(self._onward, self._moves, self._pace)

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        moments = for_blocks(
            self._sample if self.sampled else self._solve, films, members, self._width, "Walking", (3,)
        )
        ratings, confidence = Outcome(*moments).summary(self.data.scale)
        return Predictions(ratings, confidence)

    def _alike(self, films: Ints) -> Sparse:
        if self.stopping == "never":
            return sparse(films[:0], films[:0], np.empty(0), (len(films), len(self.data.films)))
        return self._similarity.rows(films)

    def _stops(self, films: Ints) -> Stops:
        return self._finder.stops(films, self._alike(films))

    def _for_everyone(self, stops: Stops) -> Outcome:
        outcome, wary = self._pull_back.outcome(stops), np.flatnonzero(row_sizes(self.data.distrust))
        members, columns = (grid.ravel() for grid in np.meshgrid(wary, np.arange(stops.mean.shape[1])))
        for moment, pushed in zip(outcome, self._push(stops, members, columns), strict=True):
            moment[members, columns] = pushed
        return outcome

    def _solve(self, block: Block) -> Floats:
        """Pulling back serves all who distrust nobody. A walk is pushed forward for the others, or if few are asked."""
        stops, members = self._stops(block.subjects), block.objects[block.object]
        pushed = row_sizes(self.data.distrust)[members] > 0
        moments = np.zeros((3, len(members)))
        if np.count_nonzero(~pushed) > PULL_FROM * len(block.subjects):
            tables = self._pull_back.outcome(stops, block.objects)
            moments[:] = [table[block.object, block.subject] for table in tables]
        else:
            pushed[:] = True
        moments[:, pushed] = self._push(stops, members[pushed], block.subject[pushed])
        return moments

    def _push(self, stops: Stops, members: Ints, columns: Ints) -> Floats:
        moments = np.zeros((3, len(members)))
        for block in blocks(len(members), self._width):
            chosen, starts = stops.columns(columns[block]), members[block]
            allowed = self._allowed(starts) if row_sizes(self.data.distrust)[starts].any() else None
            outflow = None if allowed is None else self._onward @ allowed
            ends = push_forward(chosen, self._onward, starts, outflow, allowed, self._moves, self._pace)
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
