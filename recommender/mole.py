"""MoleTrust (Massa and Avesani 2007): trust spreads outwards from a member, one layer at a time."""

from itertools import islice

import numpy as np

from recommender.arrays import Floats, Ints, pattern, ratio
from recommender.data import Dataset
from recommender.pairs import Block, for_blocks
from recommender.reach import SOURCES, Reach, unpacked

HORIZON = 3
THRESHOLD = 0.6
ROUNDING = 1e-9


class Mole:
    """With the source at 1, and p the predecessors of v in the layer before who are trusted at least `threshold`:

    trust(v) = Σ_p trust(p) · t(p,v) / Σ_p trust(p)
    """

    def __init__(self, data: Dataset, horizon: int = HORIZON, threshold: float = THRESHOLD) -> None:
        self._reach, self._inward = Reach(data.trust, data.distrust), data.unit_trust.T.tocsr()
        self._horizon, self._threshold = horizon, threshold

    def trust(self, sources: Ints, sinks: Ints) -> Floats:
        """Distinct `sinks` × up to 64 `sources`: trust on 0-1, where 0 means that none arrives."""
        answers = np.zeros((len(sinks), len(sources)))
        before, trust = sources, np.eye(len(sources))
        for distance, ring in enumerate(islice(self._reach.rings(sources), self._horizon), 1):
            layer = np.flatnonzero(ring) if distance < self._horizon else sinks[ring[sinks] != 0]
            links = self._inward[layer][:, before]
            trust *= trust >= self._threshold - ROUNDING
            trust = ratio(links @ trust, pattern(links) @ trust) * unpacked(ring[layer], len(sources))
            _, sink, member = np.intersect1d(sinks, layer, assume_unique=True, return_indices=True)
            answers[sink] += trust[member]
            before = layer
        return answers


def infer_trust(data: Dataset, sources: Ints, sinks: Ints) -> Floats:
    """Trust on 0-1 for pairs of member numbers (-1 for an unknown member), or NaN where none arrives."""
    mole = Mole(data)

    def inferred(block: Block) -> Floats:
        return mole.trust(block.subjects, block.objects)[block.object, block.subject]

    trust = for_blocks(inferred, sources, sinks, SOURCES, "Inferring")
    return np.where(trust > 0, trust, np.nan)
