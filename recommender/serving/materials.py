"""What a snapshot is built from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import vstack

from recommender.arrays import Flags, Floats, Ints, Sparse, lookup, only, positions, row_numbers
from recommender.blend.guard import vouched_members
from recommender.blend.seeds import seed_members
from recommender.blend.tags import no_tags
from recommender.data import Scale
from recommender.serving.entries import ENTRY, Entries, matrix_of, renumbered
from recommender.serving.labels import FetchLabels, no_labels
from recommender.serving.shelf import FetchTags, Shelf
from recommender.serving.strangers import public_averages, safe_to_learn

_NO_ENTRIES, _NOBODY = np.empty(0, ENTRY), np.empty(0, np.int32)


@dataclass(frozen=True)
class Materials:
    """Members go by id, and films by their number on the shelf. The last of each stands for any that come later."""

    shelf: Shelf
    """The films that anyone has rated."""
    ratings: Sparse
    """Of strangers' ratings, only those that are safe to learn from."""
    averages: Floats
    """Each film's public one."""
    background: Sparse
    """Its raters are numbered apart, from 0."""
    links: Sparse
    evidence: Sparse
    """Those of the links that came with no level."""
    vouched: Flags
    scale: Scale

    @classmethod
    def of(
        cls,
        ratings: Entries,
        links: Entries,
        scale: Scale,
        *,
        background: Entries = _NO_ENTRIES,
        fetch_tags: FetchTags = no_tags,
        fetch_labels: FetchLabels = no_labels,
        evidence: Entries = _NO_ENTRIES,
        admins: Ints = _NOBODY,
        unchecked: Ints = _NOBODY,
        invitations: Entries = _NO_ENTRIES,
        strangers: Ints = _NOBODY,
    ) -> Self:
        """Vouching starts from the `admins` and from the network's own seeds, which are never among the `unchecked`.

        It passes along follows and `invitations`, but never to `strangers`, the newcomers who do not yet count in full.
        """
        ids: tuple[Ints, ...] = (
            ratings["source"],
            links["source"],
            links["target"],
            evidence["source"],
            evidence["target"],
            admins,
        )
        ids = (*ids, invitations["source"], invitations["target"], strangers)
        members = int(max(some.max(initial=0) for some in ids)) + 2
        rated = np.union1d(ratings["target"], background["target"])
        stars, follows = _by_number(ratings, members, rated), matrix_of(links, (members, members))
        public = _by_number(background, int(background["source"].max(initial=-1)) + 1, rated)
        is_stranger = positions(np.arange(members), strangers) >= 0
        averages = public_averages(stars, is_stranger)
        if len(strangers):
            stars = only(stars, safe_to_learn(stars, public, is_stranger, scale))
        seeds = np.union1d(admins, seed_members(_apart_from(follows, np.union1d(unchecked, strangers)), stars))
        backing = matrix_of(np.concatenate([links, invitations]), follows.shape)
        return cls(
            shelf=Shelf(rated, fetch_tags(rated), fetch_labels(rated)),
            ratings=stars,
            averages=averages,
            background=public,
            links=follows,
            evidence=matrix_of(evidence, follows.shape),
            vouched=vouched_members(_apart_from(backing, strangers), seeds, stars),
            scale=scale,
        )

    @property
    def pooled(self) -> Sparse:
        """The members' ratings, then the background's."""
        return vstack([self.ratings, self.background], format="csr")


def _apart_from(links: Sparse, members: Ints) -> Sparse:
    return only(links, (positions(links.indices, members) < 0) & (positions(row_numbers(links), members) < 0))


def _by_number(ratings: Entries, raters: int, films: Ints) -> Sparse:
    return matrix_of(renumbered(ratings, lookup(ratings["target"], films)), (raters, len(films) + 1))
