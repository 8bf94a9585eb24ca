"""What a few numbers can say of each member and each film. Ratings are standardised, and 0 means "nothing known"."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Sparse, row_numbers
from recommender.blend.tally import Tally

Traits: TypeAlias = NDArray[np.void]

MEMBER_DAMPING, FILM_DAMPING = 4.0, 3.0
LOW = -1.3
"""A rating this many deviations from the mean is among the lowest."""
FEW = 15
CORNER_TRAITS = ("bias", "noise", "bias_slope", "activity_slope", "novice_residual")
"""A film also has each of these as it is among films with the same kind of audience: its corner."""


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, "<f4") for name in names])


MEMBER = _record(
    "bias",
    "noise",  # the log of the variance of their residuals, against everyone's
    "activity",  # the log of their number of ratings
    "mean",
    "variety",  # the log of the variance of their ratings
    "top_share",
    "low_share",
    "film_bias",  # this and the next four are means over their films
    "film_fame",
    "film_noise",
    "film_audience_bias",
    "film_audience_activity",
    "bias_slope",  # how much more than others they follow a film's bias
    "fame_slope",
    "corner_bias",  # the bias of members who watch the same kind of film
    "corner_film_bias",
)
FILM = _record(
    "bias",
    "noise",
    "fame",  # the log of its number of ratings
    "mean",
    "sharp_bias",  # heeding most the members who tell good from bad
    "top_share",
    "low_share",
    "audience_bias",  # this and the next four are means over its raters
    "audience_activity",
    "audience_noise",
    "audience_film_bias",
    "audience_film_fame",
    "bias_slope",  # how much more than others it follows a member's bias
    "activity_slope",
    "novice_residual",
    "novice_share",
    *(f"corner_{name}" for name in CORNER_TRAITS),
)


class Norms(NamedTuple):
    """What is usual on the whole site."""

    mean: float
    deviation: float
    top: float = 0
    """The top of the scale. From here on, all is standardised."""
    variance: float = 1
    """Of ratings less both biases."""
    top_share: float = 0
    low_share: float = 0
    fame: float = 0
    activity: float = 0

    def standard(self, stars: Floats | float) -> Floats:
        return ((np.asarray(stars) - self.mean) / self.deviation).astype(np.float32)


def bias_and_noise(
    tally: Tally, residuals: Floats, precision: Floats, damping: float, variance: float
) -> tuple[Floats, Floats]:
    """One side's turn in alternating least squares, where the other side's quiet members or films count for more."""
    bias = tally.weighted(precision).mean(residuals, damping)
    return bias, np.log1p(tally.mean((residuals - bias[tally.keys]) ** 2 / variance - 1, 2 * damping))


def member_traits(ratings: Sparse, films: Traits, norms: Norms) -> tuple[Traits, Floats]:
    """The traits of each row, apart from its corner, and each rating less both biases."""
    stars, film = ratings.data, films.take(ratings.indices)
    tally = Tally(row_numbers(ratings), ratings.shape[0])
    own, members = tally.keys, np.zeros(ratings.shape[0], MEMBER)
    members["bias"], members["noise"] = bias_and_noise(
        tally, stars - film["bias"], np.exp(-film["noise"]), MEMBER_DAMPING, norms.variance
    )
    residuals = stars - film["bias"] - members["bias"][own]
    members["activity"] = np.log1p(tally.count)
    members["mean"] = tally.mean(stars, 1)
    members["variety"] = np.log1p(tally.mean((stars - members["mean"][own]) ** 2 - 1, 1))
    members["top_share"], members["low_share"] = _extremes(tally, stars, norms)
    members["film_fame"] = tally.mean(film["fame"] - norms.fame, 0.5)
    for name in ("bias", "noise", "audience_bias", "audience_activity"):
        members[f"film_{name}"] = tally.mean(film[name], 1)
    members["bias_slope"] = tally.slope(film["bias"] - members["film_bias"][own], residuals, 2.5)
    members["fame_slope"] = tally.slope(film["fame"] - norms.fame - members["film_fame"][own], residuals, 60)
    return members, residuals


def describe_audiences(
    films: Traits, tally: Tally, stars: Floats, residuals: Floats, rater: Traits, norms: Norms
) -> None:
    """Fills in the traits that need those of the members. `rater` has one record per rating."""
    own, activity = tally.keys, rater["activity"] - norms.activity
    films["mean"] = tally.mean(stars, 1)
    films["top_share"], films["low_share"] = _extremes(tally, stars, norms)
    heeded = tally.weighted(np.exp(-rater["noise"]))
    films["sharp_bias"] = heeded.slope(1 + rater["bias_slope"], stars - rater["bias"], FILM_DAMPING)
    films["audience_activity"] = tally.mean(activity, 0.5)
    for name in ("bias", "noise", "film_bias", "film_fame"):
        films[f"audience_{name}"] = tally.mean(rater[name], 0.5)
    films["bias_slope"] = tally.slope(rater["bias"] - films["audience_bias"][own], residuals, 6)
    films["activity_slope"] = tally.slope(activity - films["audience_activity"][own], residuals, 30)
    novices = tally.weighted(rater["activity"] <= np.log(FEW))
    films["novice_residual"] = novices.mean(residuals, 5)
    films["novice_share"] = novices.count / (tally.count + 1)


def _extremes(tally: Tally, stars: Floats, norms: Norms) -> tuple[Floats, Floats]:
    return tally.mean((stars >= norms.top) - norms.top_share, 2), tally.mean((stars <= LOW) - norms.low_share, 2)
