import io
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, positions, sparse
from recommender.serving.snapshot import Entries, Snapshot, current_entries
from recommender.tidal import trust_from
from recommender.walk.exact import MOVES

CIRCLE_SIZE = 500
"""How many members a circle holds beyond the owner's friends. A smaller network is held whole, and walked exactly."""
SURVIVAL = 0.5
"""Roughly the share of walks that go on at each step, in judging whom they are likeliest to reach."""


@dataclass(frozen=True)
class Circle:
    """The part of the network that one member's walks reach, and how it differs from the snapshot."""

    members: Ints
    """The owner first."""
    outflow: Floats
    """The trust that each gives out, to members outside the circle too."""
    changed: Ints
    """Those whose links and ratings are the ones below, and not the snapshot's."""
    links: Entries
    ratings: Entries

    @classmethod
    def gather(
        cls,
        snapshot: Snapshot,
        owner: int,
        *,
        changed: Ints,
        links: Entries,
        ratings_of: Callable[[Ints], Entries],
        left_out: Ints,
        size: int = CIRCLE_SIZE,
    ) -> Self:
        """`links` holds every link of the `changed` members, and `ratings_of` fetches the ratings of a few of them.

        Links to the `left_out` are dropped before anyone's trust is shared out.
        """

        def links_of(members: Ints) -> tuple[Ints, Ints, Floats]:
            tails, heads, weights = current_entries(snapshot.links, members, changed, links)
            usable = positions(heads, left_out) < 0
            return tails[usable], heads[usable], weights[usable]

        members = _most_reached(owner, links_of, size)
        tails, _, weights = links_of(members)
        renewed = members[positions(members, changed) >= 0]
        inside = (positions(links["source"], members) >= 0) & (positions(links["target"], members) >= 0)
        return cls(members, np.bincount(tails, weights, len(members)), renewed, links[inside], ratings_of(renewed))

    def trust_matrix(self, snapshot: Snapshot) -> Sparse:
        """Circle × circle, by position in `members`."""
        tails, heads, weights = current_entries(snapshot.links, self.members, self.changed, self.links)
        heads = positions(heads, self.members)
        inside = heads >= 0
        return sparse(tails[inside], heads[inside], weights[inside], (len(self.members), len(self.members)))

    def rating_matrix(self, snapshot: Snapshot) -> Sparse:
        """Circle × films."""
        member, film, stars = current_entries(snapshot.ratings, self.members, self.changed, self.ratings)
        return sparse(member, film, stars, (len(self.members), int(film.max(initial=0)) + 1))

    def inferred_trust(self, snapshot: Snapshot) -> dict[int, float]:
        """The owner's TidalTrust in each member of the circle."""
        trust = trust_from(self.trust_matrix(snapshot).astype(np.float64), 0, np.arange(1, len(self.members)))
        reached = ~np.isnan(trust)
        return dict(zip(self.members[1:][reached].tolist(), trust[reached].tolist(), strict=True))

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        for field in fields(self):
            np.save(stream, getattr(self, field.name), allow_pickle=False)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stream = io.BytesIO(data)
        return cls(*(np.load(stream) for _ in fields(cls)))


def _most_reached(owner: int, links_of: Callable[[Ints], tuple[Ints, Ints, Floats]], size: int) -> Ints:
    """The owner, all their friends, and the `size` others whom a walk is likeliest to visit."""
    here, chance = np.array([owner]), np.ones(1)
    visited, visits = [], []
    for _ in range(MOVES):
        tails, heads, weights = links_of(here)
        shares = SURVIVAL * chance[tails] * weights / np.bincount(tails, weights, len(here))[tails]
        here, chance = _totals(heads, shares)
        visited.append(here)
        visits.append(chance)
        likeliest = np.argsort(-chance, kind="stable")[: 1 + len(visited[0]) + size]
        here, chance = here[likeliest], chance[likeliest]
    inner = np.append(owner, visited[0])
    reached, total = _totals(np.concatenate(visited), np.concatenate(visits))
    others = reached[np.argsort(-total, kind="stable")]
    others = others[positions(others, inner) < 0][:size]
    return np.concatenate([inner, np.sort(others)]).astype(np.int32)


def _totals(keys: Ints, amounts: Floats) -> tuple[Ints, Floats]:
    distinct, at = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(at, amounts, len(distinct)).astype(np.float64)
