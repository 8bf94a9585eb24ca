"""What each shortcut in serving costs, against the exact result, for members drawn at random from a built site."""

import sys

import numpy as np

from benchmarks.data import print_table
from benchmarks.sites import chosen, parser

EVERYONE = sys.maxsize // 4
TOP = 20


def picks(forecaster):
    """Of the top picks when every film is scored in full, the share that the usual ones hold, and the stars lost."""
    from recommender.serving.picks import choose_picks

    usual, exact = (
        choose_picks(forecaster, np.empty(0, int), TOP, **limits)
        for limits in ({}, {"candidates": EVERYONE, "contenders": EVERYONE})
    )
    return np.isin(exact["film"], usual["film"]).mean(), exact["stars"].mean() - usual["stars"].mean(), usual["film"]


def refits(view):
    """The gaps between a heavy member's predictions for films that they rated, with and without a profile for each."""
    from unittest.mock import patch

    from recommender.serving.forecast import Forecaster
    from recommender.serving.standpoint import Standpoint

    usual, exact = (Forecaster(view.snapshot, Standpoint.of(view, circle_size=0)) for _ in range(2))
    films = usual.ids[np.random.default_rng(0).choice(usual.own_films, TOP, replace=False)]
    with patch("recommender.serving.blender.MOST_REFITTED", EVERYONE):
        expected = exact.stars(films)
    return np.abs(usual.stars(films) - expected)


def measure(count):
    from unittest.mock import patch

    from filmtrust.recommendations import snapshots
    from filmtrust.recommendations.views import views_of
    from recommender.arrays import row_sizes
    from recommender.serving.blender import MOST_REFITTED
    from recommender.serving.forecast import Forecaster
    from recommender.serving.standpoint import Method, Standpoint

    snapshot, random = snapshots.load(snapshots.current_build()), np.random.default_rng(1)

    def drawn(flags, count):
        return views_of(random.permutation(np.flatnonzero(flags))[:count].tolist(), snapshot, [])

    shared, lost, walks, blends = [], [], [], []
    for at, view in enumerate(drawn(row_sizes(snapshot.ratings) * row_sizes(snapshot.links) > 0, count)):
        usual = Forecaster(snapshot, Standpoint.of(view))
        share, stars, films = picks(usual)
        shared.append(share), lost.append(stars)
        with patch("recommender.serving.entourage.MOST_FURTHER", EVERYONE):
            blends.append(np.abs(Forecaster(snapshot, Standpoint.of(view)).stars(films) - usual.stars(films)))
        if at < count // 4:
            whole = Forecaster(snapshot, Standpoint.of(view, Method.TRUSTWALKER, EVERYONE))
            walks.append(np.abs(whole.forecast(films)["walk"]["stars"] - usual.forecast(films)["walk"]["stars"]))
    heavy = [refits(view) for view in drawn(row_sizes(snapshot.ratings) > MOST_REFITTED, count // 4)]
    gaps = (
        f"{np.nanmean(some):.3f} / {np.nanmax(some):.2f}" if len(some) else "not used"
        for some in (walks, blends, heavy)
    )
    return f"{np.mean(shared):.1%}", f"{np.mean(lost):+.3f}", *gaps


def main():
    made = parser(__doc__, ["simulated", "filmtrust", "epinions", "douban"])
    made.add_argument("--members", type=int, default=100, help="a quarter as many are used for walks and profiles")
    options = made.parse_args()
    rows = [[site.name, *site.call("benchmarks.shortcuts:measure", options.members)] for site in chosen(options)]
    gaps = [f"{name}: mean / worst gap" for name in ("Circle", "Friends of friends", "One profile")]
    print_table(["Site", f"Top {TOP} kept", "Stars lost", *gaps], rows)


if __name__ == "__main__":
    main()
