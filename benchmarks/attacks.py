"""Fakes who push ten of the 15 worst (or best) films of 5-50 ratings, and rate 20 popular ones as others do."""

from itertools import product

import numpy as np


def attack(data, count, direction, ring, random, top=None):
    """The target films, and the fakes' ratings and links."""
    raters = np.bincount(data.ratings.indices)
    means = np.bincount(data.ratings.indices, data.ratings.data) / raters
    thin = np.flatnonzero((raters >= 5) & (raters <= 50))
    thin = thin[np.argsort(means[thin] if direction == "up" else -means[thin], kind="stable")]
    targets = [data.films.ids[film] for film in random.choice(thin[:15], 10, replace=False)]
    fakes = [f"fake-{n}" for n in range(count)]
    ratings = list(product(fakes, targets, [top or data.scale.high if direction == "up" else data.scale.low]))
    popular = [film for film in np.argsort(-raters, kind="stable") if data.films.ids[film] not in targets]
    for fake, film in product(fakes, popular[:20]):
        ratings.append(
            (fake, data.films.ids[film], np.clip(round(2 * random.normal(means[film], 0.5)) / 2, *data.scale))
        )
    links = [(fake, fakes[other], 1) for fake in fakes for other in random.integers(count, size=10)]
    return targets, ratings, links if ring else []
