"""The blend for one member of a site."""

from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, columns_of, only, pattern, positions, row_numbers
from recommender.blend.appeal import Viewers, liked
from recommender.blend.crowd import Profiles
from recommender.blend.features import Surroundings, features_of, opinions_of
from recommender.blend.judge import Explanations
from recommender.blend.training import CANDIDATES
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Standpoint


class Blender:
    def __init__(self, snapshot: Snapshot, standpoint: Standpoint, own: Sparse) -> None:
        """`own` is the one row of the member's ratings."""
        self._blend, self._scale, self._entourage, self._own = snapshot.blend, snapshot.scale, standpoint.entourage, own
        self._ratings = standpoint.ratings.rows(snapshot.ratings, self._entourage.people)

    def explain(self, films: Ints, rows: Ints, parts: bool) -> Explanations:
        """For distinct `films`, with these `rows` of the crowd. A rated film is left out of the member's profile."""
        blend, entourage = self._blend, self._entourage
        rated = np.flatnonzero(positions(films, self._own.indices) >= 0)
        profile = np.zeros(len(films), int)
        profile[rated] = 1 + np.arange(len(rated))
        copies = self._own[np.zeros(1 + len(rated), int)]
        copies = only(copies, copies.indices != np.append(-1, films[rated])[row_numbers(copies)])
        profiles = blend.crowd.profiles(blend.by_row(copies))
        around = Surroundings._make(np.repeat(table, 1 + len(rated), axis=0) for table in entourage.around)

        by_film, pairs = columns_of(self._ratings, films).T.tocsr(), (np.zeros_like(rows), np.arange(len(films)))
        biases = blend.crowd.films["bias"][rows], blend.bias[blend.member_rows(entourage.people)]
        heard = entourage.company.features(opinions_of(by_film, blend.crowd, *biases), *pairs)
        voices = entourage.stated.voices(by_film, *pairs)
        features = features_of(blend.crowd, profiles, around, heard, profile, rows)
        return blend.judge.explain(features, voices, blend.crowd.norms, self._scale, parts)

    def leanings(self, films: Ints) -> Floats:
        """Roughly, and quickly for any number of films, the stars that the member's taste adds to each."""
        crowd, profile = self._blend.crowd, self._profile
        by_theme = (crowd.likeness.themes @ profile.leanings[0])[crowd.likeness.slots]
        return crowd.norms.deviation * (crowd.position @ profile.taste[0] + by_theme)[self._blend.film_rows(films)] / 2

    def appeal(self) -> tuple[Ints, Floats]:
        """The films that the member is likeliest to watch and like, with their log odds."""
        blend, entourage, company = self._blend, self._entourage, self._entourage.company
        likes = blend.by_row(liked(self._ratings, self._scale))
        likes = only(likes, likes.indices < len(blend.films))
        friends = pattern(company.friends + entourage.stated.weights)
        network = friends @ likes, company.followers @ likes, company.further @ likes
        viewers = Viewers(blend.by_row(self._own), self._profile, entourage.around, network)
        scores = blend.appeal.scores(blend.crowd, viewers, self._scale, CANDIDATES)
        return blend.films[scores.indices], scores.data

    @cached_property
    def _profile(self) -> Profiles:
        return self._blend.crowd.profiles(self._blend.by_row(self._own))
