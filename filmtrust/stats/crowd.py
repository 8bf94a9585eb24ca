"""A member's stars beside everyone else's.

The crowd is read from the last build's snapshot, which holds the members' shared ratings apart from the background's.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from filmtrust.accounts.models import Member
from filmtrust.ratings.models import STARS
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.models import Build
from filmtrust.stats.history import Watched
from recommender.arrays import Floats, Ints, blocks, lookup

FEWEST_RATERS = 5
"""Other members, for a film to have a crowd. Fewer would mean little, and could give away one person's rating."""
FEWEST_FILMS = 10
"""For a verdict on the member."""
FEWEST_IN_GENRE = 5
SMALLEST_GAP = 0.5
"""For a film to be named."""
MOST_SHOWN = 5

GENEROSITY = {-0.5: "Hard to please", -0.15: "A little strict", 0.15: "Even-handed", 0.5: "Generous"}
INDEPENDENCE = {0.85: "In step with the crowd", 1.15: "As independent as most", 1.5: "Independent-minded"}
"""Each name holds below its number."""


@dataclass(frozen=True)
class Gap:
    stars: float
    crowd: float
    count: int
    """A film's other raters, or a genre's films."""

    @property
    def difference(self) -> float:
        """Between the two as they are shown, to a tenth of a star."""
        return round(round(self.stars + 1e-9, 1) - round(self.crowd + 1e-9, 1), 1)


@dataclass(frozen=True)
class Verdict:
    overall: Gap
    distance: float
    """From the others' average, in either direction, on an average film."""
    usual_distance: float
    """The same for the other raters of those films."""
    agreement: float
    """The share of films within half a star."""

    @property
    def generosity(self) -> str:
        gap = self.overall.difference
        return next((name for limit, name in GENEROSITY.items() if gap < limit), "Very generous")

    @property
    def independence(self) -> str:
        names = (name for limit, name in INDEPENDENCE.items() if self.distance <= limit * self.usual_distance)
        return next(names, "A contrarian")


@dataclass(frozen=True)
class Comparison:
    films: int
    own_spread: list[float]
    """The share of those films at each number of stars."""
    crowd_spread: list[float]
    """Each film counts once, however many rated it."""
    verdict: Verdict | None
    loved_more: list[tuple[Watched, Gap]]
    loved_less: list[tuple[Watched, Gap]]
    genres: list[tuple[str, Gap]]
    """From the most favoured to the least. Of many, only the two ends."""


def compare_with_crowd(member: Member, films: Sequence[Watched]) -> Comparison | None:
    """None unless one of the films has both the member's stars and a crowd."""
    rated = [watched for watched in films if watched.stars]
    counts = _others_ratings(member, np.array([watched.id for watched in rated], int))
    known = np.flatnonzero(counts.sum(axis=1) >= FEWEST_RATERS)
    if not len(known):
        return None
    rated, counts = [rated[at] for at in known.tolist()], counts[known]
    stars, raters = np.array([watched.stars for watched in rated]), counts.sum(axis=1)
    crowd, shares = counts @ STARS / raters, counts / raters[:, None]

    def furthest(gaps: Floats) -> list[tuple[Watched, Gap]]:
        order = np.lexsort((-raters, -gaps))[:MOST_SHOWN]
        return [
            (rated[at], Gap(float(stars[at]), float(crowd[at]), int(raters[at])))
            for at in order[gaps[order] >= SMALLEST_GAP]
        ]

    return Comparison(
        films=len(rated),
        own_spread=(np.bincount(_half_stars(stars), minlength=len(STARS)) / len(rated)).tolist(),
        crowd_spread=shares.mean(axis=0).tolist(),
        verdict=_verdict(stars, crowd, shares, raters) if len(rated) >= FEWEST_FILMS else None,
        loved_more=furthest(stars - crowd),
        loved_less=furthest(crowd - stars),
        genres=_genre_gaps(rated, stars, crowd),
    )


def _verdict(stars: Floats, crowd: Floats, shares: Floats, raters: Ints) -> Verdict:
    # Leaving a rater out of an average of n moves it away from them by n / (n - 1), as the member is left out.
    usual = (shares * np.abs(np.array(STARS) - crowd[:, None])).sum(axis=1) * raters / (raters - 1)
    distances = np.abs(stars - crowd)
    return Verdict(_gap(stars, crowd), float(distances.mean()), float(usual.mean()), float((distances <= 0.5).mean()))


def _gap(stars: Floats, crowd: Floats) -> Gap:
    return Gap(float(stars.mean()), float(crowd.mean()), len(stars))


def _genre_gaps(films: Sequence[Watched], stars: Floats, crowd: Floats) -> list[tuple[str, Gap]]:
    places = defaultdict(list)
    for at, watched in enumerate(films):
        for genre in watched.genres:
            places[genre].append(at)
    enough = {genre: np.array(rows) for genre, rows in places.items() if len(rows) >= FEWEST_IN_GENRE}
    gaps = [(genre, _gap(stars[rows], crowd[rows])) for genre, rows in enough.items()]
    gaps.sort(key=lambda pair: (-pair[1].difference, pair[1].crowd - pair[1].stars, pair[0]))
    del gaps[MOST_SHOWN:-MOST_SHOWN]
    return gaps


def _others_ratings(member: Member, film_ids: Ints) -> Ints:
    """For each film, how many other members gave it each number of stars."""
    build = snapshots.current_build()
    snapshot = snapshots.load_or_empty(build)
    if not snapshot.ratings.nnz:
        return np.zeros((len(film_ids), len(STARS)), int)
    numbers = lookup(film_ids, snapshot.shelf.ids)  # -1 finds the empty last row
    counts = _histograms(build, build and build.key)[numbers]
    is_rated, stars = snapshots.part_in_crowd(snapshot, member.pk, numbers)
    counts[is_rated, _half_stars(stars)] -= 1
    return counts


@lru_cache(maxsize=1)
def _histograms(build: Build | None, _folder: object) -> Ints:
    """Films × stars, counted once per process and build. A build's id can be used again, but not its folder."""
    ratings = snapshots.load(build).ratings
    counts = np.zeros(ratings.shape[1] * len(STARS), np.int32)
    for block in blocks(ratings.nnz, 1_000_000):
        cells = ratings.indices[block] * len(STARS) + _half_stars(ratings.data[block])
        counts += np.bincount(cells, minlength=len(counts))
    return counts.reshape(-1, len(STARS))


def _half_stars(stars: Floats) -> Ints:
    """Places in `STARS`."""
    return (stars * 2).astype(np.int32) - 1
