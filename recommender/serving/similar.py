"""Films like a given one: by who rates both and how, and by their labels where ratings are few."""

import numpy as np

from recommender.arrays import Floats, Ints, lookup, row_of
from recommender.serving.labels import Labels, same_director, same_series, shared_genres
from recommender.serving.snapshot import Snapshot

HALF_BELIEF = 15
"""The raters at which a film's ratings are half believed."""
YEARS_APART = 12
"""The gap at which films count as 1/e as close in time."""
FROM_FAME = 0.02
LEAST_RESEMBLANCE = 0.2
MOST_COMPARED = 15_000
"""The best known. Beyond them, a film is seldom rated enough to be judged alike."""


def resemblance(label: Labels, others: Labels) -> Floats:
    """By labels alone. Being of the same time adds to a likeness, and never makes one."""
    alike = 0.5 * shared_genres(label, others) + 0.4 * same_director(label, others) + 0.3 * same_series(label, others)
    near = np.exp(-np.abs(others["year"] - label["year"]) / YEARS_APART) * (label["year"] != 0)
    scores: Floats = alike * (1 + 0.5 * near)
    return scores


def most_alike(snapshot: Snapshot, film: int, label: Labels, count: int) -> tuple[Ints, Floats]:
    """The ids of the rated films most like this one, best first, with scores on the scale of `resemblance`."""
    shelf, number = snapshot.shelf, lookup(np.array([film]), snapshot.shelf.ids)
    numbers, fames = np.sort(snapshot.by_fame[0][:MOST_COMPARED]), snapshot.blend.crowd.films["fame"]
    ids, scores, fame = shelf.ids[numbers], resemblance(label, shelf.labels.take(numbers)), fames[numbers]
    audience = snapshot.audiences(number)[0]
    if audience.any():
        belief, own_belief = (1 - HALF_BELIEF / (np.expm1(some) + HALF_BELIEF) for some in (fame, fames[number]))
        by_ratings, (others, agreement) = snapshot.audiences(numbers) @ audience, row_of(snapshot.similarity, number[0])
        at = lookup(others, numbers)
        by_ratings[at[at >= 0]] *= 1 + agreement[at >= 0]
        scores = scores * (1 - own_belief / 2) + np.sqrt(own_belief * belief) * by_ratings
    found = np.flatnonzero((scores >= LEAST_RESEMBLANCE) & (ids != film))
    scores = scores + FROM_FAME * fame
    best = found[np.argsort(-scores[found], kind="stable")[:count]]
    return ids[best], scores[best]
