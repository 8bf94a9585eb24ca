"""A simulated community the size of Douban's data set, as arrays. `python -m benchmarks.large FOLDER` saves them.

Members belong to circles, and circles to camps. A camp favours some films. A circle shares a taste and most follows.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from filmtrust.trust.levels import BANDS, DISTRUST, KEEP_BAND, band
from recommender.serving.entries import ENTRY

MEMBERS, FILMS, RATINGS, LINKS = 130_000, 58_000, 17_000_000, 1_700_000
MOST_RATINGS, MOST_FOLLOWS = 10_000, 1_000
CAMPS, CIRCLE, FACTORS = 20, 250, 8
UNSTATED = 0


@dataclass(frozen=True)
class Community:
    """Ids run from 1, and entries are sorted."""

    members: int
    films: int
    ratings: np.ndarray
    is_private: np.ndarray
    links: np.ndarray
    """Each value is a level, `UNSTATED` or `DISTRUST`."""
    shared_levels: np.ndarray
    fame: np.ndarray
    """Each film's share of attention."""
    traits: np.ndarray
    """Each film's place among the tastes."""


def simulate(scale=1.0, seed=0):
    random = np.random.default_rng(seed)
    members, films = round(MEMBERS * scale), max(round(FILMS * scale), 2_000)
    circles = random.integers(max(members // CIRCLE, 2), size=members)
    camps = circles % CAMPS
    camp_tastes = random.normal(size=(CAMPS, FACTORS))
    circle_tastes = random.normal(size=(circles.max() + 1, FACTORS))
    tastes = 0.6 * camp_tastes[camps] + 0.5 * circle_tastes[circles] + 0.6 * random.normal(size=(members, FACTORS))
    traits = random.normal(size=(films, FACTORS)) / FACTORS**0.5
    fame = _shares(random.permutation((np.arange(films) + 65.0) ** -1.25))
    zeal = random.normal(size=members)

    counts = _heavy_tailed(zeal, 1.3, RATINGS / MEMBERS, min(MOST_RATINGS, films // 4))
    raters, rated = _viewings(random, counts, camps, fame * np.exp(0.5 * camp_tastes @ traits.T))
    stars = _stars(random, raters, rated, tastes, traits, fame)
    secrecy = np.where(random.random(members) < 0.1, 0.2, 0.002)

    sociability = 0.6 * zeal + 0.8 * random.normal(size=members)
    trusters, trusted = _follows(random, sociability, circles)
    levels = _levels(random, tastes[trusters], tastes[trusted])
    return Community(
        members,
        films,
        _entries(raters, rated, stars),
        random.random(len(raters)) < secrecy[raters],
        _entries(trusters, trusted, levels),
        _blurred(random, levels),
        fame,
        traits,
    )


def _shares(weights):
    return weights / weights.sum()


def _heavy_tailed(normal, spread, mean, most):
    """Log-normal counts with this mean, and none over `most`."""
    counts = np.exp(spread * normal)
    for _ in range(10):
        counts *= mean / np.minimum(counts, most).mean()
    return np.minimum(counts, most)


def _distinct(sources, targets):
    return np.divmod(np.unique(sources.astype(np.int64) << 32 | targets), 1 << 32)


def _viewings(random, counts, camps, appeal):
    """Films are drawn with repeats, as often as it takes to get about each member's count of different ones."""
    raters, rated, tries = [], [], np.geomspace(1, 1e6, 60)
    for camp, chances in enumerate(map(_shares, appeal)):
        members = np.flatnonzero(camps == camp)
        different = [-np.expm1(-count * chances).sum() for count in tries]
        drawers = np.repeat(members, np.interp(counts[members], different, tries).round().astype(int))
        raters.append(drawers)
        rated.append(random.permutation(np.repeat(np.arange(len(chances)), random.multinomial(len(drawers), chances))))
    return _distinct(np.concatenate(raters), np.concatenate(rated))


def _stars(random, raters, rated, tastes, traits, fame):
    quality = random.normal(0, 0.4, len(fame)) + 0.08 * np.log(fame / fame.mean())
    stars = 3.45 + random.normal(0, 0.35, len(tastes))[raters] + quality[rated] + random.normal(0, 0.55, len(raters))
    for taste, trait in zip(tastes.T.copy(), traits.T.copy(), strict=True):
        stars += 0.45 * taste[raters] * trait[rated]
    return np.clip(np.round(stars * 2) / 2, 0.5, 5)


def _follows(random, sociability, circles):
    """Three in four stay within a circle, the well-known draw the most, and some are returned."""
    members = len(circles)
    counts = _heavy_tailed(sociability, 1.3, 0.895 * LINKS / MEMBERS, min(MOST_FOLLOWS, members // 4))
    trusters = np.repeat(np.arange(members), random.poisson(counts))
    order = np.argsort(circles, kind="stable")
    renown = np.exp(sociability + 0.9 * random.normal(size=members))
    reach = np.concatenate([[0], np.cumsum(renown[order])])
    edges = reach[np.searchsorted(circles[order], np.arange(circles.max() + 2))]
    near = random.random(len(trusters)) < 0.75
    low, high = np.where(near, edges[circles[trusters]], 0), np.where(near, edges[circles[trusters] + 1], reach[-1])
    trusted = order[np.searchsorted(reach, random.uniform(low, high), side="right") - 1]
    back = random.random(len(trusters)) < np.where(near, 0.5, 0.05)
    trusters, trusted = _distinct(np.append(trusters, trusted[back]), np.append(trusted, trusters[back]))
    return trusters[trusters != trusted], trusted[trusters != trusted]


def _levels(random, ours, theirs):
    """A level follows how alike two tastes are, loosely."""
    likeness = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    felt = 5 + 4 * likeness + random.normal(0, 1.3, len(likeness))
    levels = np.where(random.random(len(felt)) < 0.2, UNSTATED, np.clip(felt.round(), 1, 10))
    return np.where(felt < np.quantile(felt, 0.015), DISTRUST, levels).astype(int)


def _blurred(random, levels):
    """With the odds of the site's own blur."""
    bands = np.array([BANDS.index(band(level)) for level in range(DISTRUST, 11)])[levels - DISTRUST]
    shift = np.where(random.random(len(levels)) < KEEP_BAND, 0, random.integers(1, len(BANDS), len(levels)))
    return np.array(BANDS)[(bands + shift) % len(BANDS)]


def _entries(sources, targets, values):
    entries = np.empty(len(sources), ENTRY)
    entries["source"], entries["target"], entries["value"] = sources + 1, targets + 1, values
    return entries


def describe(community):
    ratings, links = community.ratings, community.links
    print(f"{community.members:,} members, {community.films:,} films, {len(ratings):,} ratings, {len(links):,} links")
    for name, ids in {
        "Ratings by a member": ratings["source"],
        "Ratings of a film": ratings["target"],
        "Links from a member": links["source"],
        "Links to a member": links["target"],
    }.items():
        median, high, most = np.percentile(np.bincount(ids)[1:], [50, 99, 100])
        print(f"{name}: median {median:,.0f}, 99th percentile {high:,.0f}, most {most:,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="for what a build would read: ratings and links")
    parser.add_argument("--scale", type=float, default=1.0, help="a fraction of the full size")
    options = parser.parse_args()
    community = simulate(options.scale)
    describe(community)
    shared = community.links.copy()
    shared["value"] = community.shared_levels
    options.folder.mkdir(parents=True, exist_ok=True)
    np.save(options.folder / "ratings.npy", community.ratings[~community.is_private])
    np.save(options.folder / "links.npy", shared[community.links["value"] != DISTRUST])


if __name__ == "__main__":
    main()
