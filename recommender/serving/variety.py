"""Keeps a list from being ten of a kind."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.serving.labels import Labels, same_director, same_series

VARIETY = 0.06
"""What a film loses for coming straight after one of its series, as a share of the scale."""
SAME_DIRECTOR = 0.5
TWIN_AUDIENCES = 0.8
"""From this cosine up to 1, two films' audiences go from merely alike to the same."""
FADING = 0.9
"""What is left of the loss with each further place in the list."""


def kinship(labels: Labels, audiences: Floats) -> Floats:
    """Films × films, from 0 to 1: how far one makes the other more of the same."""
    each = labels[:, None]
    twins = np.maximum(audiences @ audiences.T - TWIN_AUDIENCES, 0) / (1 - TWIN_AUDIENCES)
    kin: Floats = np.maximum(np.maximum(twins, SAME_DIRECTOR * same_director(each, labels)), same_series(each, labels))
    return kin


def varied(merit: Floats, losses: Floats, count: int) -> Ints:
    """The first `count` positions, each the best once `losses[earlier]` are taken off. Ties go to the first.

    A shorter list is the start of a longer one, so pages follow on.
    """
    merit, lost, order = merit.astype(np.float64), np.zeros(len(merit)), np.empty(min(count, len(merit)), int)
    for place in range(len(order)):
        order[place] = best = (merit - lost).argmax()
        merit[best] = -np.inf
        lost = FADING * lost + losses[best]
    return order
