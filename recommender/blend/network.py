"""What a member's network says of a film: as evidence to learn from, and as an instruction to obey."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import vstack

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    batches,
    greatest,
    only,
    pattern,
    ratio,
    row_numbers,
    row_shares,
    row_sizes,
    with_values,
    without,
)

FURTHER_KEPT = 40
WEIGHT_OF_NINE = 0.7
MOST_FROM_FURTHER = 0.25
"""With the weight of a 9, this keeps three 9s who give 1 star from being outvoted past 2.5 by anything else."""
BLOCK_ENTRIES = 2_000_000


@dataclass(frozen=True)
class Company:
    """Rows × members: whose ratings are evidence for each row, through links that state no level."""

    friends: Sparse
    followers: Sparse
    further: Sparse
    """The likeliest ends of a two-step walk."""

    @classmethod
    def of(cls, friends: Sparse, followers: Sparse, onward: Sparse, left_out: Sparse) -> Self:
        """`onward` holds everyone's links, in shares. `left_out` holds the member and all whom they give a level."""
        friends = pattern(friends)
        parts = [
            greatest(without(row_shares(friends[rows]) @ onward, left_out[rows]), FURTHER_KEPT)
            for rows in batches(friends @ row_sizes(onward), BLOCK_ENTRIES)
        ]
        return cls(friends, without(pattern(followers), left_out), vstack(parts, format="csr") * np.float32(10))

    def features(self, opinions: Sparse, members: Ints, films: Ints) -> Floats:
        """6 × pairs: for friends, followers and those further out, the damped mean residual and its weight.

        `opinions` is films × members, and holds 1 + i · residual for each rating.
        """
        features = np.zeros((6, len(members)), np.float32)
        circles = (self.friends, self.followers, self.further)
        sizes = np.sum([row_sizes(circle)[members] for circle in circles], axis=0)
        known = np.flatnonzero(sizes * row_sizes(opinions)[films].astype(bool))
        for batch in batches(sizes[known] + row_sizes(opinions)[films[known]], BLOCK_ENTRIES) if len(known) else ():
            at = known[batch]
            raters = opinions[films[at]]
            for n, circle in enumerate(circles):
                heard = circle[members[at]].multiply(raters).sum(axis=1)
                features[2 * n : 2 * n + 2, at] = hearsay(heard.real, heard.imag)
        return features


def hearsay(weight: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """Two features, from the weight of a circle's ratings and their weighted sum of residuals."""
    return residuals / (weight + 2), np.log1p(weight)


def vouched_followers(links: Sparse, vouched: Flags) -> Sparse:
    """Anyone can follow, so only the vouched count."""
    followers = links.T.tocsr()
    return only(followers, vouched[followers.indices])


class Voice(NamedTuple):
    """What some people say of each pair: their total weight, and their weighted mean rating."""

    weight: Floats
    stars: Floats


def voices_of(weights: Floats, stars: Floats) -> tuple[Voice, Voice]:
    """Each argument has a row for friends and one for their friends. The stars are weighted sums."""
    (friends, further), means = weights, ratio(stars, weights)
    return Voice(friends, means[0]), Voice(MOST_FROM_FURTHER * further / (further + MOST_FROM_FURTHER), means[1])


def level_weights(levels: Floats) -> Floats:
    """From levels on 1-10, a friend's weight against the learned prediction's 1. Each level doubles it."""
    return WEIGHT_OF_NINE * np.exp2(levels - 9)


@dataclass(frozen=True)
class Stated:
    """The first two steps of a walk over stated trust, for some members: a row each."""

    weights: Sparse
    passed: Sparse
    """What each friend passes on for each unit of their own trust."""
    onward: Sparse
    """Members × members."""
    left_out: Sparse

    @classmethod
    def of(cls, weights: Sparse, onward: Sparse, left_out: Sparse) -> Self:
        """Links to the `left_out` are dropped before a friend's trust is shared out."""
        rows, friends = row_numbers(weights), weights.indices
        outflow = [
            without(onward[friends[at]], left_out[rows[at]]).sum(axis=1)
            for at in batches(row_sizes(onward)[friends] + row_sizes(left_out)[rows], BLOCK_ENTRIES)
        ]
        return cls(weights, with_values(weights, ratio(weights.data, np.concatenate(outflow))), onward, left_out)

    def voices(self, by_film: Sparse, members: Ints, films: Ints) -> tuple[Voice, Voice]:
        """Friends who rated the film, and the friends of those who did not. `by_film` is films × members.

        A friend who rated it speaks with that rating alone, so raising their level can only move a prediction to it.
        """
        sums = np.zeros((2, 2, len(members)))
        paths, raters = (pattern(self.weights) @ (1 + row_sizes(self.onward)))[members], row_sizes(by_film)[films]
        known = np.flatnonzero(paths * raters)
        for batch in batches(paths[known] + raters[known], BLOCK_ENTRIES) if len(known) else ():
            rows, ratings = members[at := known[batch]], by_film[films[at]]
            further = without(without(self.passed[rows], ratings) @ self.onward, self.left_out[rows])
            for n, people in enumerate((self.weights[rows], further)):
                total = people.multiply(with_values(ratings, 1 + 1j * ratings.data)).sum(axis=1)
                sums[:, n, at] = total.real, total.imag
        return voices_of(*sums)
