"""Finds accounts that push films together. This is the arithmetic alone, and it reads no trust level.

A *mark* is a high rating of one film, or a low one. It is *contested* if a good share of the film's raters give it,
and the others are far from it. A cluster gives the same contested marks, or joined together to give one.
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
HIGH, LOW = 4.0, 2.0
LEAST_SHARE = 0.1
LEAST_GAP = 1.25
"""In stars, between a group's ratings of a film and everyone else's."""
LEAST_OVERLAP = 0.4
"""The cosine between two marks' givers at which the marks go together."""
MOST_MARKS = 200
"""Of one account. Pairing them costs the square."""
FEWEST_IN_BURST, BURST_SECONDS = 10, 24 * 3600
UNANIMOUS = 0.9
MOST_FOLLOWED = 0.25
"""The share of a cluster that outsiders may follow. Friends with a taste in common are followed far more."""

_NOBODY = np.empty(0, int)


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
        """The newest are taken first and set aside, or a flooded film's honest raters would seem a cluster too."""
        marks, found, taken = self._contested_marks(), [], _NOBODY
        givers = marks.T.tocsr()
        cores = map(self._core, _in_lockstep(marks, givers))
        candidates = [(members, FEWEST_FILMS) for members in cores if len(members) >= FEWEST_ACCOUNTS]
        candidates += [(members, 1) for members in self._bursts(givers)]
        for members, fewest_films in sorted(candidates, key=lambda pair: (-pair[1], -np.median(pair[0]))):
            finding = self.describe(np.setdiff1d(members, taken), aside=taken)
            if len(finding.pushes) >= fewest_films and finding.followed_outside <= MOST_FOLLOWED * len(finding.members):
                found.append(finding)
                taken = np.union1d(taken, finding.members)
        return found

    def describe(self, members: Ints, aside: Ints = _NOBODY) -> Finding:
        """The films that a third of the members push, the furthest first, and who follows them.

        Those set `aside` are not counted among a film's other raters.
        """
        _, rated, given = entries_of(self._ratings, members)
        films, film, accounts = np.unique(rated, return_inverse=True, return_counts=True)
        _, their_films, theirs = entries_of(self._ratings, np.union1d(members, aside))
        others = (self._raters - np.bincount(their_films, minlength=len(self._raters)))[films]
        others_stars = ratio((self._stars - np.bincount(their_films, theirs, len(self._stars)))[films], others)
        stars = np.bincount(film, given) / accounts
        is_pushed = (accounts >= max(FEWEST_ACCOUNTS, len(members) / 3)) & (others >= FEWEST_OTHERS)
        is_pushed &= (np.abs(stars - others_stars) >= LEAST_GAP) & (accounts >= LEAST_SHARE * self._raters[films])
        pushes = map(Push, *(column[is_pushed].tolist() for column in (films, accounts, stars, others, others_stars)))
        followed, followers, _ = entries_of(self._followers, members)
        is_inside = np.isin(followers, members)
        counts = (len(np.unique(followed[which])) for which in (is_inside, ~is_inside))
        return Finding(members, sorted(pushes, key=lambda push: -abs(push.move)), *counts)

    def _core(self, members: Ints) -> Ints:
        """Without those who share only the group's ordinary ratings."""
        pushes = self.describe(members).pushes
        at, rated, given = entries_of(self._ratings, members)
        halfway, side = np.zeros((2, len(self._raters)))
        for push in pushes:
            halfway[push.film], side[push.film] = (push.stars + push.others_stars) / 2, push.move
        counts = np.bincount(at, (given - halfway[rated]) * side[rated] > 0, len(members))
        return members[counts >= max(FEWEST_FILMS, len(pushes) / 4)]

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
        """For each mark, those of its givers who joined within a day.

        They must be most of its givers, and nearly all of the film's raters who joined in that time.
        """
        sizes, raters = row_sizes(givers), self._ratings.T.tocsr()
        for mark in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= FEWEST_IN_BURST)]:
            members = row_of(givers, mark)[0]
            members = members[~np.isnan(self._joined[members])]
            members = members[np.argsort(self._joined[members])]
            times = self._joined[members]
            counts = np.searchsorted(times, times + BURST_SECONDS, "right") - np.arange(len(times))
            if (most := counts.max(initial=0)) >= max(FEWEST_IN_BURST, sizes[mark] / 2):
                burst = slice(counts.argmax(), counts.argmax() + most)
                joined = self._joined[row_of(raters, mark // 2)[0]]
                if most >= UNANIMOUS * np.count_nonzero((joined >= times[burst][0]) & (joined <= times[burst][-1])):
                    yield np.sort(members[burst])


def _in_lockstep(marks: Sparse, givers: Sparse) -> Iterator[Ints]:
    """For each set of marks that go together, the accounts that give a quarter of them."""
    both, sizes = csr_array(givers @ marks), row_sizes(givers).astype(float)
    overlap = both.data / np.sqrt(sizes[row_numbers(both)] * sizes[both.indices])
    _, sets = connected_components(only(both, (both.data >= FEWEST_ACCOUNTS) & (overlap >= LEAST_OVERLAP)))
    large = np.flatnonzero(np.bincount(sets)[sets] >= FEWEST_FILMS)
    for _, together in groups(sets[large]):
        members, counts = np.unique(entries_of(givers, large[together])[1], return_counts=True)
        yield members[counts >= max(FEWEST_FILMS, len(together) / 4)]
