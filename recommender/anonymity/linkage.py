"""The linkage test: looks for members in an export, knowing eight of their ratings.

Rows are scored after Narayanan and Shmatikov (2008): rarer films count for more, and near stars for something.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from recommender.anonymity.ratings import raters
from recommender.arrays import Flags, Floats, Ints, Sparse, entries_of, lookup, row_of, row_sizes
from recommender.work import progress

KNOWN = 8
MOST_FOUND = 0.05
TRIALS = 1000
SUSPECTS = 10
"""The attacker looks at this many of the best matches."""
NEAR = 0.26
"""Stars that differ by at most this share of the scale are the same rating, lightly altered."""
LEAD = 0.2
"""A found row is nearer to the member than any other member is, by this share of the distance. By chance, rows of
a faithful export are often a little nearer."""
ATTACKS = ("ratings", "films alone", "rarest ratings")


class Attack(NamedTuple):
    """Each figure is a share of the trials."""

    knowing: str
    found: float
    """A suspect has half of the member's other ratings, at near stars, and is nearer to them than anyone else is."""
    half_shared: float
    """The best match has half of the member's other ratings, at the same stars."""
    half_shared_by_chance: float
    """Likewise, where the best match is sought among the other real members."""
    films_shared: float
    """The mean share of the member's other films that the best match has."""
    films_shared_by_chance: float


class Risk(NamedTuple):
    members: int
    """How many have more than eight ratings, and so could be tested."""
    trials: int
    attacks: list[Attack]

    @property
    def found(self) -> float:
        """By the attack that does best."""
        return max((attack.found for attack in self.attacks), default=float("nan"))


class _Table:
    """Rows to search."""

    def __init__(self, ratings: Sparse, weights: Floats, width: float) -> None:
        self.ratings, self.by_film, self.weights, self.width = ratings, ratings.T.tocsr(), weights, width
        self.sizes = row_sizes(ratings)

    def scores(self, films: Ints, stars: Floats | None, weights: Floats) -> Floats:
        at, rows, theirs = entries_of(self.by_film, films)
        closeness = 1 if stars is None else np.exp(-np.abs(theirs - stars[at]) / (NEAR * self.width))
        return np.bincount(rows, weights[at] * closeness, len(self.sizes)).astype(float)

    def suspects(self, films: Ints, stars: Floats | None, random: Generator, but: int | None = None) -> Ints:
        """The best matches, best first. Ties fall at random."""
        scores = self.scores(films, stars, self.weights[films])
        if but is not None:
            scores[but] = 0
        rows = np.flatnonzero(scores)
        costs = 1e-9 * random.random(len(rows)) - scores[rows]
        best = np.argpartition(costs, SUSPECTS)[:SUSPECTS] if len(rows) > SUSPECTS else np.arange(len(rows))
        return rows[best[np.argsort(costs[best])]]

    def distances(self, films: Ints, stars: Floats) -> Floats:
        """From 0 to 1, from a whole record to each row."""
        return 1 - 2 * self.scores(films, stars, np.ones(len(films))) / (self.sizes + len(films))

    def gaps(self, rows: Ints, films: Ints, stars: Floats) -> Floats:
        """Rows × the sorted films: how far their stars are from these, as a share of the scale, or infinity."""
        at, theirs, their_stars = entries_of(self.ratings, rows)
        place = lookup(theirs, films)
        has = place >= 0
        gaps = np.full((max(len(rows), 1), len(films)), np.inf)
        gaps[at[has], place[has]] = np.abs(their_stars[has] - stars[place[has]]) / self.width
        return gaps


def measure_risk(real: Sparse, exported: Sparse, random: Generator, trials: int = TRIALS) -> Risk:
    """Both tables have the same films as columns. Their rows need not correspond."""
    targets = np.flatnonzero(row_sizes(real) > KNOWN)
    if not len(targets):
        return Risk(0, 0, [])
    weights, width = 1 / np.log(raters(real) + 2), float(np.ptp(real.data)) or 1.0
    site, export = _Table(real, weights, width), _Table(exported, weights, width)
    tried = np.resize(random.permutation(targets), trials)
    outcomes = np.mean([_trial(member, site, export, random) for member in progress(tried, "Testing")], axis=0)
    return Risk(
        len(targets), trials, [Attack(name, *row) for name, row in zip(ATTACKS, outcomes.tolist(), strict=True)]
    )


def _trial(member: int, site: _Table, export: _Table, random: Generator) -> list[list[float]]:
    """The figures of each attack on one member."""
    films, stars = row_of(site.ratings, member)

    @cache
    def too_like() -> Flags:
        nearest = np.delete(site.distances(films, stars), member).min(initial=1)
        return export.distances(films, stars) < (1 - LEAD) * nearest

    def attack(order: Ints, *, with_stars: bool) -> list[float]:
        known, others = order[:KNOWN], np.sort(order[KNOWN:])
        clues = films[known], stars[known] if with_stars else None
        suspects, outsiders = export.suspects(*clues, random), site.suspects(*clues, random, but=member)
        gaps = export.gaps(suspects, films[others], stars[others])
        best = np.vstack([gaps[0], site.gaps(outsiders[:1], films[others], stars[others])])
        telling = suspects[np.flatnonzero((gaps <= NEAR).mean(axis=1) >= 0.5)]
        found = len(telling) > 0 and too_like()[telling].any()
        return [float(found), *((best == 0).mean(axis=1) >= 0.5), *np.isfinite(best).mean(axis=1)]

    shuffled = random.permutation(len(films))
    rarest = shuffled[np.argsort(-site.weights[films[shuffled]], kind="stable")]
    return [attack(shuffled, with_stars=True), attack(shuffled, with_stars=False), attack(rarest, with_stars=True)]
