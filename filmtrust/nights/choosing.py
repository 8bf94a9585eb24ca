"""The sums behind a shortlist. Tables of stars have a row for each guest, and a column for each film."""

import numpy as np

from filmtrust.nights.models import Verdict
from recommender.arrays import Floats, Ints

WATCHLIST_BONUS = 0.2
MOST_WATCHLISTS = 3
"""That count towards one film's bonus."""
VERDICT_FROM = {Verdict.GREAT: 4.0, Verdict.GOOD: 3.5, Verdict.FINE: 3.0, Verdict.RISKY: 0.0}


def merits(stars: Floats, watchlists: Ints) -> Floats:
    """The least pleased guest's stars to a tenth, plus the bonus. The mean can only break ties."""
    bonus = WATCHLIST_BONUS * np.minimum(watchlists, MOST_WATCHLISTS)
    merit: Floats = stars.min(axis=0).round(1) + bonus + stars.mean(axis=0) / 100
    return merit


def verdict_on(stars: Floats) -> Verdict:
    """From one film's column."""
    return next(verdict for verdict, least in VERDICT_FROM.items() if stars.min().round(1) >= least)
