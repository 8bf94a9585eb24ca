"""Small made-up communities for property tests."""

import random
from itertools import product

from hypothesis import strategies as st

from recommender import Dataset, Rows

STARS = [n / 2 for n in range(1, 11)]
LEVELS = [-1, -1, *range(1, 11)]


def community(seed, members=6, films=5, rated=0.45, linked=0.3, stars=STARS, levels=LEVELS):
    """Rating rows and trust rows, with members and films numbered from 0."""
    rng = random.Random(seed)
    ratings = [(m, f, rng.choice(stars)) for m, f in product(range(members), range(films)) if rng.random() < rated]
    trust = [
        (a, b, rng.choice(levels)) for a, b in product(range(members), repeat=2) if a != b and rng.random() < linked
    ]
    return ratings, trust


def communities(**fixed):
    shape = {"rated": st.floats(0.1, 0.8), "linked": st.floats(0.1, 0.5)}
    return st.builds(community, st.integers(0, 2**32), **shape | {name: st.just(v) for name, v in fixed.items()})


def dataset(ratings=(), trust=(), scale=(0.5, 5)):
    return Dataset.from_rows(Rows.of(ratings), Rows.of(trust), scale)
