from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, columns_of, positions, row_numbers, row_shares
from recommender.serving.entries import ENTRY, Recent
from recommender.serving.snapshot import Snapshot
from recommender.serving.view import View
from recommender.tidal import trust_from
from recommender.walk.exact import MOVES

CIRCLE_SIZE = 500
"""How many members a circle holds beyond the owner's friends. A smaller network is held whole, and walked exactly."""
SURVIVAL = 0.5
"""Roughly the share of walks that go on at each step, in judging whom they are likeliest to reach."""


@dataclass(frozen=True)
class Circle:
    """The part of the network that one member's walks reach."""

    members: Ints
    """The owner first."""
    outflow: Floats
    """The trust that each gives out, to members outside the circle too."""
    links: Recent

    @classmethod
    def gather(cls, view: View, size: int = CIRCLE_SIZE) -> Self:
        """Links to the hidden and the distrusted are dropped before anyone's trust is shared out.

        A circle of size 0 is empty, and no walk returns from it.
        """
        if not size:
            return cls(np.empty(0, np.int32), np.empty(0), Recent(np.empty(0, np.int32), np.empty(0, ENTRY)))
        left_out = np.union1d(view.hidden, view.distrusted)
        members = _most_reached(view, left_out, size)
        changed, links = view.links.members, view.links.entries
        inside = (positions(links["source"], members) >= 0) & (positions(links["target"], members) >= 0)
        outflow = view.links_of(members, left_out).sum(axis=1, dtype=np.float64)
        return cls(members, outflow, Recent(changed[positions(changed, members) >= 0], links[inside]))

    def trust_matrix(self, snapshot: Snapshot) -> Sparse:
        """Circle × circle, by position in `members`."""
        return columns_of(self.links.rows(snapshot.links, self.members), self.members)

    def inferred_trust(self, snapshot: Snapshot) -> dict[int, float]:
        """The owner's TidalTrust in each member of the circle."""
        trust = trust_from(self.trust_matrix(snapshot).astype(np.float64), 0, np.arange(1, len(self.members)))
        reached = ~np.isnan(trust)
        return dict(zip(self.members[1:][reached].tolist(), trust[reached].tolist(), strict=True))


def _most_reached(view: View, left_out: Ints, size: int) -> Ints:
    """The owner, all their friends, and the `size` others whom a walk is likeliest to visit."""
    here, chance = np.array([view.owner]), np.ones(1)
    visited, visits = [], []
    for _ in range(MOVES):
        moves = row_shares(view.links_of(here, left_out))
        here, chance = _totals(moves.indices, SURVIVAL * chance[row_numbers(moves)] * moves.data)
        visited.append(here)
        visits.append(chance)
        if not len(here):
            break
        likeliest = np.argsort(-chance, kind="stable")[: 1 + len(visited[0]) + size]
        here, chance = here[likeliest], chance[likeliest]
    inner = np.append(view.owner, visited[0])
    reached, total = _totals(np.concatenate(visited), np.concatenate(visits))
    others = reached[np.argsort(-total, kind="stable")]
    others = others[positions(others, inner) < 0][:size]
    return np.concatenate([inner, np.sort(others)]).astype(np.int32)


def _totals(keys: Ints, amounts: Floats) -> tuple[Ints, Floats]:
    totals = np.bincount(keys, amounts).astype(np.float64)
    return (reached := np.flatnonzero(totals)), totals[reached]
