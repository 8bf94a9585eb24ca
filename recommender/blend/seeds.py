"""Where vouching starts, when nobody can say who is real."""

import numpy as np

from recommender.arrays import Flags, Ints, Sparse, only, row_numbers
from recommender.reputation import trust_groups

LOCKSTEP_MEMBERS = 10
LOCKSTEP_SHARE = 0.9
CORE_SHARE = 0.25
"""Of all members with a link."""
CORE_LEAD = 3
"""How many times as many films a core rates as the next group, if it is smaller than that."""


def seed_members(trust: Sparse, ratings: Sparse) -> Ints:
    """The network's core: of the groups who can all reach each other, the one that rates the most films.

    A network of separate little groups has no core, and there everyone with a link is a seed.
    Either way, groups that rate in lockstep are passed over.
    """
    group, sizes, films = trust_groups(trust, ratings)
    is_honest = ~_in_lockstep(group, sizes, ratings)
    links = only(trust, is_honest[group[row_numbers(trust)]] & is_honest[group[trust.indices]])
    linked = np.union1d(row_numbers(links), links.indices)
    films = np.append(films * (is_honest & (sizes > 1)), 0)
    second, best = np.argsort(films, kind="stable")[-2:]
    leads = films[best] > CORE_LEAD * max(films[second], len(np.unique(ratings.indices)) / 20)
    is_core = films[best] and (leads or sizes[best] >= CORE_SHARE * len(linked))
    return np.flatnonzero(group == best) if is_core else linked


def _in_lockstep(group: Ints, sizes: Ints, ratings: Sparse) -> Flags:
    """Whether a third of each group, and nearly all of its raters, give a film an extreme that others are far from."""
    stars, film, found = ratings.data, ratings.indices, np.zeros(len(sizes), bool)
    if not len(stars):
        return found
    keys = group[row_numbers(ratings)].astype(np.int64) * ratings.shape[1] + film
    large = np.flatnonzero(sizes[group[row_numbers(ratings)]] >= LOCKSTEP_MEMBERS)
    cells, cell, raters = np.unique(keys[large], return_inverse=True, return_counts=True)
    cell_group, cell_film = np.divmod(cells, ratings.shape[1])
    others = np.bincount(film)[cell_film] - raters
    others_sum = np.bincount(film, stars)[cell_film] - np.bincount(cell, stars[large])
    for end in (stars.min(), stars.max()):
        alike = np.bincount(cell, stars[large] == end)
        is_far = (others >= 3) & (np.abs(others_sum - end * others) > others * np.ptp(stars) / 4)
        enough = np.maximum(np.maximum(LOCKSTEP_MEMBERS, sizes[cell_group] / 3), LOCKSTEP_SHARE * raters)
        found[cell_group[is_far & (alike >= enough)]] = True
    return found
