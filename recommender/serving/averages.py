"""How each film is rated, by members and in the background."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Sparse, ratio, with_values
from recommender.biases import fit_biases
from recommender.serving.materials import Materials

RATED = np.dtype([("raters", "<i4"), ("average", "<f4")])
FILM = np.dtype([("members", RATED), ("background", RATED), ("bias", "<f4")])


class Averages(NamedTuple):
    films: NDArray[np.void]
    """A record of the type `FILM` for each."""
    mean: float

    @classmethod
    def of(cls, materials: Materials) -> "Averages":
        pooled = materials.pooled
        biases = fit_biases(with_values(pooled, pooled.data.astype(np.float64)))
        films = np.zeros(pooled.shape[1], FILM)
        films["members"], films["background"] = _rated(materials.ratings), _rated(materials.background)
        films["members"]["average"] = materials.averages
        films["bias"] = biases.films
        return cls(films, biases.mean if pooled.nnz else sum(materials.scale) / 2)


def _rated(ratings: Sparse) -> NDArray[np.void]:
    films = np.zeros(ratings.shape[1], RATED)
    films["raters"] = np.bincount(ratings.indices, minlength=len(films))
    films["average"] = ratio(np.bincount(ratings.indices, ratings.data, len(films)), films["raters"], np.nan)
    return films
