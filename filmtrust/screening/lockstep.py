"""Finds accounts that push films together. This is the arithmetic alone, and it reads no trust level.

A *mark* is one end of the scale on one film. It is *contested* if a good share of the film's raters give it, and the
others are far from it. A cluster is a group that gives the same contested marks, or that joined together to give one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from recommender.arrays import (
    Floats,
    Ints,
    Sparse,
    entries_of,
    greatest,
    groups,
    only,
    pattern,
    ratio,
    row_numbers,
    row_of,
    row_sizes,
    sparse,
)

FEWEST_ACCOUNTS, FEWEST_FILMS, FEWEST_OTHERS = 5, 3, 2
HIGH, LOW = 4.5, 1.0
LEAST_SHARE = 0.1
LEAST_GAP = 1.25
"""In stars, between a group's ratings of a film and everyone else's."""
LEAST_OVERLAP = 0.4
"""The cosine between two marks' givers at which the marks go together."""
MOST_MARKS = 200
"""Of one account. Pairing them costs the square."""
FEWEST_IN_BURST, BURST_SECONDS = 10, 24 * 3600
MOST_FOLLOWED = 0.25
"""The share of a cluster that outsiders may follow. Friends with a taste in common are followed far more."""


class Push(NamedTuple):
    film: int
    accounts: int
    stars: float
    others: int
    others_stars: float

    @property
    def move(self) -> float:
        """What they do to the film's plain mean."""
        return (self.stars - self.others_stars) * self.accounts / (self.accounts + self.others)


class Finding(NamedTuple):
    members: Ints
    pushes: list[Push]
    followed_inside: int
    followed_outside: int


class Screen:
    def __init__(self, ratings: Sparse, follows: Sparse, joined: Floats) -> None:
        """`joined` is in seconds, and NaN for those who did not join by themselves."""
        self._ratings, self._followers, self._joined = ratings, follows.T.tocsr(), joined
        self._raters = np.bincount(ratings.indices, minlength=ratings.shape[1])
        self._stars = np.bincount(ratings.indices, ratings.data, ratings.shape[1])

    def findings(self) -> list[Finding]:
        """No account is in two."""
        marks, found, is_taken = self._contested_marks(), [], np.zeros(self._ratings.shape[0], bool)
        givers = marks.T.tocsr()
        for fewest_films, candidates in ((FEWEST_FILMS, _in_lockstep(marks, givers)), (1, self._bursts(givers))):
            for members in candidates:
                finding = self.describe(members[~is_taken[members]])
                is_apart = finding.followed_outside <= MOST_FOLLOWED * len(finding.members)
                if len(finding.pushes) >= fewest_films and is_apart:
                    found.append(finding)
                    is_taken[finding.members] = True
        return found

    def describe(self, members: Ints) -> Finding:
        """The films that a third of the members push, the furthest first, and who follows them."""
        _, rated, given = entries_of(self._ratings, members)
        films, film, accounts = np.unique(rated, return_inverse=True, return_counts=True)
        total, others = np.bincount(film, given), self._raters[films] - accounts
        stars, others_stars = total / accounts, ratio(self._stars[films] - total, others)
        is_pushed = (accounts >= max(FEWEST_ACCOUNTS, len(members) / 3)) & (others >= FEWEST_OTHERS)
        is_pushed &= (np.abs(stars - others_stars) >= LEAST_GAP) & (accounts >= LEAST_SHARE * self._raters[films])
        pushes = map(Push, *(column[is_pushed].tolist() for column in (films, accounts, stars, others, others_stars)))
        followed, followers, _ = entries_of(self._followers, members)
        is_inside = np.isin(followers, members)
        counts = (len(np.unique(followed[which])) for which in (is_inside, ~is_inside))
        return Finding(members, sorted(pushes, key=lambda push: -abs(push.move)), *counts)

    def _contested_marks(self) -> Sparse:
        """Members × marks. Of too many, an account keeps those furthest from the films' other ratings."""
        ends = only(self._ratings, (self._ratings.data >= HIGH) | (self._ratings.data <= LOW))
        mark, size = 2 * ends.indices + (ends.data >= HIGH), 2 * ends.shape[1]
        givers, total = np.bincount(mark, minlength=size), np.bincount(mark, ends.data, size)
        raters = self._raters.repeat(2)
        gap = np.abs(ratio(total, givers) - ratio(self._stars.repeat(2) - total, raters - givers))
        is_common = (givers >= FEWEST_ACCOUNTS) & (givers >= LEAST_SHARE * raters)
        kept = (is_common & (raters - givers >= FEWEST_OTHERS) & (gap >= LEAST_GAP))[mark]
        marks = sparse(row_numbers(ends)[kept], mark[kept], gap[mark[kept]], (ends.shape[0], size))
        return pattern(greatest(marks, MOST_MARKS))

    def _bursts(self, givers: Sparse) -> Iterator[Ints]:
        """For each mark, those of its givers who joined within a day, if they are most of them."""
        sizes = row_sizes(givers)
        for mark in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= FEWEST_IN_BURST)]:
            members = row_of(givers, mark)[0]
            members = members[~np.isnan(self._joined[members])]
            members = members[np.argsort(self._joined[members])]
            times = self._joined[members]
            counts = np.searchsorted(times, times + BURST_SECONDS, "right") - np.arange(len(times))
            if (most := counts.max(initial=0)) >= max(FEWEST_IN_BURST, sizes[mark] / 2):
                yield np.sort(members[counts.argmax() :][:most])


def _in_lockstep(marks: Sparse, givers: Sparse) -> Iterator[Ints]:
    """For each set of marks that go together, the accounts that give a third of them."""
    both, sizes = csr_array(givers @ marks), row_sizes(givers).astype(float)
    overlap = both.data / np.sqrt(sizes[row_numbers(both)] * sizes[both.indices])
    _, sets = connected_components(only(both, (both.data >= FEWEST_ACCOUNTS) & (overlap >= LEAST_OVERLAP)))
    large = np.flatnonzero(np.bincount(sets)[sets] >= FEWEST_FILMS)
    for _, together in groups(sets[large]):
        members, counts = np.unique(entries_of(givers, large[together])[1], return_counts=True)
        yield members[counts >= max(FEWEST_FILMS, len(together) / 3)]
