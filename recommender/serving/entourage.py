from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    columns_of,
    marked,
    positions,
    row_of,
    row_shares,
)
from recommender.blend.features import Surroundings
from recommender.blend.network import Company, level_weights
from recommender.serving.view import View

MOST_FURTHER = 1000
"""Of the friends of friends, the most whose ratings are passed on."""


class Heard(NamedTuple):
    """Sums over the people who rated each film, a column for each."""

    weights: Floats
    """A row for each of a company's three circles, then for friends and their friends by stated trust."""
    stars: Floats
    """Weighted, as are the `biases` of the raters."""
    biases: Floats


@dataclass(frozen=True)
class Entourage:
    """The people whom the blend listens to for one member."""

    people: Ints
    """Friends who have a level come first."""
    is_friend: Flags
    company: Floats
    """The three circles of a `Company` × people."""
    weights: Floats
    """Of the friends who have a level."""
    onward: Sparse
    """Those friends × people: how each shares out their own trust."""

    @classmethod
    def gather(cls, view: View, company: Company, row: int) -> Self:
        """The owner's levels set the stated weights and nothing else, not even who is kept."""
        friends, levels = view.friends
        is_stated = ~np.isin(friends, view.unlevelled)
        levelled = np.append(friends[is_stated], np.intersect1d(view.genre_trust.friends, friends[~is_stated]))
        circles = [row_of(circle, row) for circle in (company.friends, company.followers, company.further)]
        others = [members for members, _ in circles]
        if len(levelled):
            onward = row_shares(view.links_of(levelled, np.append(view.shut_out, friends)))
            reached, at = np.unique(onward.indices, return_inverse=True)
            others.append(reached[np.argsort(-np.bincount(at, onward.data), kind="stable")[:MOST_FURTHER]])
        people = np.append(levelled, np.setdiff1d(np.concatenate(others), levelled)).astype(np.int32)
        table, weights = np.zeros((3, len(people)), np.float32), np.zeros(len(levelled), np.float32)
        for shares, (members, values) in zip(table, circles, strict=True):
            shares[positions(members, people)] = values
        weights[: is_stated.sum()] = level_weights(levels[is_stated])
        onward = columns_of(onward, people) if len(levelled) else marked([], len(people))
        return cls(people, positions(people, friends) >= 0, table, weights, onward)

    def with_levels(self, friends: Ints, levels: Floats) -> Self:
        """These levels replace those of some friends, unless they are NaN."""
        at, weights, company = positions(friends, self.people), self.weights.copy(), self.company.copy()
        weights[at] = np.where(np.isnan(levels), weights[at], level_weights(levels) * (levels > 0))
        company[:, at[levels < 0]] = 0
        return replace(self, weights=weights, company=company)

    def hear(self, rated: Floats, stars: Floats, biases: Floats) -> Heard:
        """From two tables of people × films, which hold 1 and the stars for each rating, and the people's biases.

        A friend who rated a film speaks with that rating alone, and passes on nobody else's.
        """
        count, sums = len(self.weights), np.zeros((2, 5, rated.shape[1]), np.float32)
        passing = self.weights[:, None] * (1 - rated[:count])
        for total, table in zip(sums, (rated, stars), strict=True):
            total[:3], total[3] = self.company @ table, self.weights @ table[:count]
            if self.onward.nnz:
                total[4] = np.einsum("ij,ij->j", passing, self.onward @ table)
        return Heard(sums[0], sums[1], (self.company * biases) @ rated)


def company_of(views: Sequence[View]) -> tuple[Company, Surroundings]:
    """A row for each view. They share a snapshot."""
    blend = views[0].snapshot.blend
    owners, size = blend.member_rows(np.array([view.owner for view in views])), len(blend.bias)
    friends = [np.intersect1d(view.friends[0], view.evidence, assume_unique=True) for view in views]
    left_out = [
        np.append(view.shut_out, np.setdiff1d(view.friends[0], evidence, assume_unique=True))
        for view, evidence in zip(views, friends, strict=True)
    ]
    company = Company.of(marked(friends, size), blend.followers[owners], blend.onward, marked(left_out, size))
    return company, Surroundings.of(company, blend.standing[owners], blend.bias, blend.position, blend.taste)
