from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints, entries_of, groups, positions, ratio
from recommender.models.base import Model, Nothing, Predictions
from recommender.tidal import layers


@dataclass(kw_only=True)
class TidalTrust(Model[Nothing]):
    """The ratings of the film's nearest raters, weighted by the trust inferred in each (Golbeck 2005).

    Confidence says how far those ratings agree, by TrustWalker's formula.
    """

    name = "tidaltrust"

    def _prepare(self) -> None:
        self._by_film = self.data.ratings.T.tocsr()

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        predictions = Predictions.empty(len(members))
        known = np.flatnonzero((members >= 0) & (films >= 0))
        for member, at in groups(members[known]):
            predictions.ratings[known[at]], predictions.confidence[known[at]] = self._for(member, films[known[at]])
        return predictions

    def _for(self, member: int, films: Ints) -> tuple[Floats, Floats]:
        film, rater, stars = entries_of(self._by_film, films)
        weights, waiting = np.zeros(len(film)), np.ones(len(films), bool)
        for layer in layers(self.data.trust, member, self.data.distrusted_by(member)):
            at = positions(rater, layer.members)
            if (nearest := (at >= 0) & waiting[film]).any():
                sinks, again = np.unique(at[nearest], return_inverse=True)
                weights[nearest] = layer.trust_in(sinks)[again]
                waiting[film[nearest]] = False
            if not waiting.any():
                break
        total, first, second = (np.bincount(film, weights * stars**power, len(films)) for power in range(3))
        mean = ratio(first, total, np.nan)
        return mean, self.data.scale.confidence(ratio(second, total) - mean**2)
