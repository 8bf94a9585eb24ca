"""The site's averages for more films than can be counted while someone waits."""

import numpy as np

from filmtrust.ratings.averages import film_averages
from filmtrust.recommendations import snapshots
from recommender.arrays import Floats, Ints, lookup

MOST_COUNTED = 1_500
"""Ratings, as of the last build. Each film counts for `PER_FILM` more."""
PER_FILM = 4


def rough_averages(film_ids: Ints) -> Floats:
    """The last build's, or NaN. New films are counted afresh, and so are the least rated, which move the most."""
    snapshot = snapshots.load_or_empty(snapshots.current_build())
    known = snapshot.films["members"][lookup(film_ids, snapshot.shelf.ids)]  # -1 finds the empty last row
    averages, fewest_first = known["average"].astype(float), np.argsort(known["raters"], kind="stable")
    raters = known["raters"][fewest_first]
    fresh = fewest_first[(raters == 0) | (np.cumsum(raters + PER_FILM) <= MOST_COUNTED)]
    counted = film_averages(ids := film_ids[fresh].tolist())
    averages[fresh] = [counted.get(film, np.nan) for film in ids]
    return averages
