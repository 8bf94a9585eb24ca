"""The blend for one member of a site. Films go by number."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, blocks, cells_in, groups, only, positions, row_numbers
from recommender.blend.crowd import Profiles
from recommender.blend.features import Features, Surroundings, features_of
from recommender.blend.judge import Explanations
from recommender.blend.network import Voice, hearsay, voices_of
from recommender.blend.tags import Kin
from recommender.serving.entourage import Heard
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Standpoint

MOST_REFITTED = 500
"""Past so many ratings, a member's profile is much the same without any one of them."""
BLOCK_CELLS = 1_000_000


class Inputs(NamedTuple):
    """All that the judge needs, for some films."""

    features: Features
    friends: Voice
    further: Voice

    def only(self, at: Ints) -> "Inputs":
        voices = (Voice(voice.weight[at], voice.stars[at]) for voice in (self.friends, self.further))
        return Inputs(Features._make(group[at] for group in self.features), *voices)


class Blender:
    def __init__(self, snapshot: Snapshot, standpoint: Standpoint) -> None:
        self._snapshot, self._crowd, self._genre_trust = snapshot, snapshot.blend.crowd, standpoint.genre_trust
        self._rater, self._own, self._likings = standpoint.rater, standpoint.rater.own, standpoint.likings
        self.bias: Floats = self._likings.profile.traits["bias"]
        """The member's, in deviations."""

    @cached_property
    def ratings(self) -> Sparse:
        """Entourage × films."""
        return self._rater.ratings.rows(self._snapshot.ratings, self._rater.entourage.people)

    def inputs(self, films: Ints, rows: Ints, tags: Ints, genres: Ints) -> Inputs:
        """For distinct `films`, with these `rows` of the crowd."""
        crowd, heard, (profiles, profile) = self._crowd, self._heard(films, genres), self._profiles(films)
        around = Surroundings._make(table.repeat(len(profiles.traits), axis=0) for table in self._likings.around)
        weights, expected = heard.weights[:3], crowd.norms.mean + crowd.norms.deviation * crowd.films["bias"][rows]
        residuals = (heard.stars[:3] - weights * expected) / crowd.norms.deviation - heard.biases
        said = np.stack(hearsay(weights, residuals), axis=1).reshape(6, len(films))
        features = features_of(crowd, profiles, around, said, profile, rows)
        tastes = self.kin(films, tags).tastes(tags, profiles.traits["bias"][profile])
        features = features.tagged(crowd.films["fame"][rows], crowd.repute.of(tags), tastes.sum(axis=1))
        return Inputs(features, *voices_of(heard.weights[3:].astype(np.float64), heard.stars[3:].astype(np.float64)))

    def explain(self, inputs: Inputs, parts: bool) -> Explanations:
        voices, judge = (inputs.friends, inputs.further), self._snapshot.blend.judge
        return judge.explain(inputs.features, voices, self._crowd.norms, self._snapshot.scale, parts)

    def kin(self, films: Ints, tags: Ints) -> Kin:
        """The member's ratings of other films with each of these films' tags."""
        kin, at = self._likings.by_tag.kin(np.zeros_like(films), tags), positions(films, self._own.indices)
        if len(rated := np.flatnonzero(at >= 0)):
            stars = self._own.data[at[rated]]
            gaps = self._crowd.gaps(stars, self._snapshot.film_rows(films[rated]))
            for total, own in zip(kin, (np.ones(len(rated)), gaps, stars), strict=True):
                total[rated] -= (tags[rated] != 0) * own[:, None]
        return kin

    def leanings(self, films: Ints) -> Floats:
        """Roughly, and quickly for any number of films, the stars that the member's taste adds to each."""
        crowd, profile, rows = self._crowd, self._likings.profile, self._snapshot.film_rows(films)
        by_theme = (crowd.likeness.themes @ profile.leanings[0])[crowd.likeness.slots[rows]]
        leanings: Floats = crowd.norms.deviation * (crowd.position.take(rows, axis=0) @ profile.taste[0] + by_theme) / 2
        return leanings

    def _profiles(self, films: Ints) -> tuple[Profiles, Ints]:
        """The member's profile, then one without each of these films that they have rated, and each film's."""
        rated, profile = np.flatnonzero(positions(films, self._own.indices) >= 0), np.zeros(len(films), int)
        if not len(rated) or self._own.nnz > MOST_REFITTED:
            return self._likings.profile, profile
        profile[rated] = 1 + np.arange(len(rated))
        copies = self._own[np.zeros(1 + len(rated), int)]
        copies = only(copies, copies.indices != np.append(-1, films[rated])[row_numbers(copies)])
        return self._crowd.profiles(self._snapshot.by_row(copies)), profile

    def _heard(self, films: Ints, genres: Ints) -> Heard:
        entourage, blend = self._rater.entourage, self._snapshot.blend
        heard = Heard._make(np.zeros((rows, len(films)), np.float32) for rows in (5, 5, 3))
        if not len(entourage.people):
            return heard
        listeners = [(entourage, np.arange(len(films)))]
        if self._genre_trust:
            levels, kinds = self._genre_trust.levels(genres)
            friends = self._genre_trust.friends
            listeners = [(entourage.with_levels(friends, levels[kind]), at) for kind, at in groups(kinds)]
        biases = blend.bias[blend.member_rows(entourage.people)]
        for listener, at in listeners:
            for block in blocks(len(at), BLOCK_CELLS // len(biases)):
                cells, values = cells_in(self.ratings, films[at[block]])
                rated, stars = np.zeros((2, len(biases), len(at[block])), np.float32)
                rated[cells], stars[cells] = 1, values
                for total, sums in zip(heard, listener.hear(rated, stars, biases), strict=True):
                    total[:, at[block]] = sums
        return heard
