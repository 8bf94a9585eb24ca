"""What the blend makes of a member, as opposed to any one film. It is worked out for many members at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from recommender.arrays import Floats, Ints, Sparse, only, row_of, sigmoid, sparse, widened
from recommender.blend.appeal import Viewers, liked
from recommender.blend.crowd import Profiles
from recommender.blend.features import Surroundings
from recommender.blend.tags import TagTotals
from recommender.blend.training import CANDIDATES
from recommender.serving.entourage import Entourage
from recommender.serving.entries import Recent
from recommender.serving.shelf import Shelf, tags_on
from recommender.serving.snapshot import Snapshot


class Rater(NamedTuple):
    """A member's own side of the site. Films go by number."""

    own: Sparse
    """The one row of their ratings."""
    entourage: Entourage
    ratings: Recent
    shelf: Shelf
    """The films in those ratings that the snapshot lacks."""


class Likings(NamedTuple):
    profile: Profiles
    around: Surroundings
    by_tag: TagTotals
    appealing: Ints
    """The films that they are likeliest to watch and like."""
    appeal: Floats
    """Of each of those, from 0 to 1."""


def likings_of(snapshot: Snapshot, raters: Sequence[Rater], around: Surroundings) -> Iterator[Likings]:
    """`around` has a row for each rater."""
    blend, own = snapshot.blend, snapshot.by_row(_stacked([rater.own for rater in raters]))
    profiles = blend.crowd.profiles(own)
    viewers = Viewers(own, profiles, around, _liked_around(snapshot, raters))
    scores = blend.appeal.scores(blend.crowd, viewers, snapshot.scale, CANDIDATES)
    for row, rater in enumerate(raters):
        films, stars, (appealing, odds) = rater.own.indices, rater.own.data, row_of(scores, row)
        gaps, tags = blend.crowd.gaps(stars, snapshot.film_rows(films)), tags_on((snapshot.shelf, rater.shelf), films)
        yield Likings(
            Profiles._make(table[row : row + 1] for table in profiles),
            Surroundings._make(table[row : row + 1] for table in around),
            TagTotals.of(np.zeros_like(films), tags, gaps, stars),
            appealing,
            sigmoid(odds - odds.sum() / max(1, len(odds))),
        )


def _liked_around(snapshot: Snapshot, raters: Sequence[Rater]) -> tuple[Sparse, Sparse, Sparse]:
    """Raters × films, for friends, followers and those further out. A friend with a level counts as any other."""
    ratings, circles = [], []
    for rater in raters:
        entourage = rater.entourage
        weights = np.vstack([entourage.is_friend, entourage.company[1:]], dtype=np.float32)
        heard = weights.any(axis=0)
        ratings.append(rater.ratings.rows(snapshot.ratings, entourage.people[heard]))
        circles.append(weights[:, heard])
    likes = snapshot.by_row(liked(_stacked(ratings), snapshot.scale))
    likes = only(likes, likes.indices < len(snapshot.shelf.ids))
    rows = np.repeat(np.arange(len(raters)), [table.shape[1] for table in circles])
    friends, followers, further = (
        sparse(rows[at := np.flatnonzero(weights)], at, weights[at], (len(raters), len(rows))) @ likes
        for weights in np.hstack(circles)
    )
    return friends, followers, further


def _stacked(matrices: Sequence[Sparse]) -> Sparse:
    width = max(matrix.shape[1] for matrix in matrices)
    return vstack([widened(matrix, width) for matrix in matrices], format="csr")
