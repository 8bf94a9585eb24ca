import numpy as np

from recommender.arrays import Floats, Ints


class Tally:
    """Sums values that stand one per rating, by member or by film. Damping counts as that many ratings of 0."""

    def __init__(self, keys: Ints, size: int, weights: Floats | None = None) -> None:
        self.keys, self._size, self._weights = keys.astype(np.intp, copy=False), size, weights
        self.count = np.bincount(self.keys, weights, size).astype(np.float32)

    def weighted(self, weights: Floats) -> "Tally":
        return Tally(self.keys, self._size, weights if self._weights is None else self._weights * weights)

    def sum(self, values: Floats) -> Floats:
        weighted = values if self._weights is None else self._weights * values
        return np.bincount(self.keys, weighted, self._size).astype(np.float32)

    def mean(self, values: Floats, damping: float) -> Floats:
        return self.sum(values) / (self.count + np.float32(damping))

    def slope(self, causes: Floats, effects: Floats, damping: float) -> Floats:
        """The damped regression of `effects` on `causes`, through the origin."""
        return self.sum(causes * effects) / (self.sum(causes * causes) + np.float32(damping))
