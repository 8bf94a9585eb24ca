"""The blend for one member of a site. Films go by number."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Sparse, columns_of, only, pattern, positions, row_numbers
from recommender.blend.appeal import Viewers, liked
from recommender.blend.crowd import Profiles
from recommender.blend.features import Features, Surroundings, features_of, opinions_of
from recommender.blend.judge import Explanations
from recommender.blend.network import Voice
from recommender.blend.tags import Kin, TagTotals
from recommender.blend.training import CANDIDATES
from recommender.serving.shelf import tags_on
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Standpoint


class Inputs(NamedTuple):
    """All that the judge needs, for some films."""

    features: Features
    friends: Voice
    further: Voice

    def only(self, at: Ints) -> "Inputs":
        voices = (Voice(voice.weight[at], voice.stars[at]) for voice in (self.friends, self.further))
        return Inputs(Features._make(group[at] for group in self.features), *voices)


class Blender:
    def __init__(self, snapshot: Snapshot, standpoint: Standpoint, own: Sparse) -> None:
        """`own` is the one row of the member's ratings."""
        self._blend, self._scale, self._entourage, self._own = snapshot.blend, snapshot.scale, standpoint.entourage, own
        self._ratings = standpoint.ratings.rows(snapshot.ratings, self._entourage.people)
        self._snapshot, self._shelves = snapshot, (snapshot.shelf, standpoint.shelf)
        self._genre_trust = standpoint.genre_trust

    def inputs(self, films: Ints, rows: Ints, tags: Ints, genres: Ints) -> Inputs:
        """For distinct `films`, with these `rows` of the crowd. A rated film is left out of the member's profile."""
        blend, entourage = self._blend, self._entourage
        rated = np.flatnonzero(positions(films, self._own.indices) >= 0)
        profile = np.zeros(len(films), int)
        profile[rated] = 1 + np.arange(len(rated))
        copies = self._own[np.zeros(1 + len(rated), int)]
        copies = only(copies, copies.indices != np.append(-1, films[rated])[row_numbers(copies)])
        profiles = blend.crowd.profiles(self._by_row(copies))
        around = Surroundings._make(np.repeat(table, 1 + len(rated), axis=0) for table in entourage.around)

        kinds = np.zeros_like(rows)
        if self._genre_trust:
            levels, kinds = self._genre_trust.levels(genres)
            entourage = entourage.with_levels(self._genre_trust.friends, levels)
        by_film, pairs = columns_of(self._ratings, films).T.tocsr(), (kinds, np.arange(len(films)))
        biases = blend.crowd.films["bias"][rows], blend.bias[blend.member_rows(entourage.people)]
        heard = entourage.company.features(opinions_of(by_film, blend.crowd, *biases), *pairs)
        voices = entourage.stated.voices(by_film, *pairs)
        features = features_of(blend.crowd, profiles, around, heard, profile, rows)
        tastes = self.kin(films, tags).tastes(tags, profiles.traits["bias"][profile])
        features = features.tagged(blend.crowd.films["fame"][rows], blend.crowd.repute.of(tags), tastes.sum(axis=1))
        return Inputs(features, *voices)

    def explain(self, inputs: Inputs, parts: bool) -> Explanations:
        voices = inputs.friends, inputs.further
        return self._blend.judge.explain(inputs.features, voices, self._blend.crowd.norms, self._scale, parts)

    def kin(self, films: Ints, tags: Ints) -> Kin:
        """The member's ratings of other films with each of these films' tags."""
        kin, at = self._totals.kin(np.zeros_like(films), tags), positions(films, self._own.indices)
        rated = np.flatnonzero(at >= 0)
        for total, own in zip(kin, (np.ones(self._own.nnz), self._gaps, self._own.data), strict=True):
            total[rated] -= (tags[rated] != 0) * own[at[rated], None]
        return kin

    def leanings(self, films: Ints) -> Floats:
        """Roughly, and quickly for any number of films, the stars that the member's taste adds to each."""
        crowd, profile = self._blend.crowd, self._profile
        by_theme = (crowd.likeness.themes @ profile.leanings[0])[crowd.likeness.slots]
        leanings: Floats = crowd.norms.deviation * (crowd.position @ profile.taste[0] + by_theme) / 2
        return leanings[self._snapshot.film_rows(films)]

    def appeal(self) -> tuple[Ints, Floats]:
        """The films that the member is likeliest to watch and like, with their log odds."""
        blend, entourage, company = self._blend, self._entourage, self._entourage.company
        likes = self._by_row(liked(self._ratings, self._scale))
        likes = only(likes, likes.indices < len(self._snapshot.shelf.ids))
        friends = pattern(company.friends + entourage.stated.weights)
        network = friends @ likes, company.followers @ likes, company.further @ likes
        viewers = Viewers(self._by_row(self._own), self._profile, entourage.around, network)
        scores = blend.appeal.scores(blend.crowd, viewers, self._scale, CANDIDATES)
        return scores.indices, scores.data

    @property
    def bias(self) -> Floats:
        """The member's, in deviations."""
        return self._profile.traits["bias"]

    @cached_property
    def _profile(self) -> Profiles:
        return self._blend.crowd.profiles(self._by_row(self._own))

    @cached_property
    def _gaps(self) -> Floats:
        return self._blend.crowd.gaps(self._own.data, self._snapshot.film_rows(self._own.indices))

    @cached_property
    def _totals(self) -> TagTotals:
        return TagTotals(row_numbers(self._own), tags_on(self._shelves, self._own.indices), self._gaps, self._own.data)

    def _by_row(self, ratings: Sparse) -> Sparse:
        """The same entries, with the crowd's rows as columns. Films that it does not know share the last."""
        rows, shape = self._snapshot.film_rows(ratings.indices), (ratings.shape[0], len(self._snapshot.films))
        return csr_array((ratings.data, rows, ratings.indptr), shape)
