from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints, entries_of, groups, ratio
from recommender.models.base import Model, Nothing, Predictions
from recommender.pairs import Block, for_blocks
from recommender.reach import SOURCES, Reach
from recommender.tidal import trust_from


@dataclass(kw_only=True)
class TidalTrust(Model[Nothing]):
    """The ratings of the film's nearest raters, weighted by the trust inferred in each (Golbeck 2005).

    Confidence says how far those ratings agree, by TrustWalker's formula.
    """

    name = "tidaltrust"

    def _prepare(self) -> None:
        self._by_film = self.data.ratings.T.tocsr()
        self._reach = Reach(self.data.trust, self.data.distrust)

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        total, first, second = for_blocks(self._moments, members, films, SOURCES, "Finding raters", (3,))
        mean = ratio(first, total, np.nan)
        return Predictions(np.clip(mean, *self.data.scale), self.data.scale.confidence(ratio(second, total) - mean**2))

    def _moments(self, block: Block) -> Floats:
        pair, raters, stars = entries_of(self._by_film, block.objects[block.object])
        nearest = self._nearest(block, pair, raters)
        pair, raters, stars = pair[nearest], raters[nearest], stars[nearest]
        weights = np.ones(len(pair))  # links that state no level give everyone the same trust
        if self.data.states_levels:
            for source, at in groups(block.subjects[block.subject[pair]]):
                sinks, sink = np.unique(raters[at], return_inverse=True)
                weights[at] = trust_from(self.data.trust, source, sinks, self.data.distrusted_by(source))[sink]
        return np.array([np.bincount(pair, weights * stars**power, len(block.subject)) for power in range(3)])

    def _nearest(self, block: Block, pair: Ints, raters: Ints) -> Ints:
        """The positions of the raters who are nearest to the member of their pair."""
        bit = np.uint64(1) << block.subject.astype(np.uint64)[pair]
        waiting, nearest = np.arange(len(pair)), np.zeros(len(pair), bool)
        answered = np.zeros(len(block.subject), bool)
        for ring in self._reach.rings(block.subjects):
            found = waiting[(ring[raters[waiting]] & bit[waiting]) != 0]
            nearest[found] = answered[pair[found]] = True
            if not len(waiting := waiting[~answered[pair[waiting]]]):
                break
        return np.flatnonzero(nearest)
